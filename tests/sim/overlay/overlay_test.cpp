#include "bitstep/overlay.hpp"

#include <algorithm>
#include <variant>
#include <vector>

#include "../movement/playground.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

// How far a point is from the surface of a sphere or a capsule.
Fixed off_surface(const PlacedShape& placed, const Capsule& capsule, const Vec3& point) {
    Vec3 local = placed.rotation.inverse() * (point - placed.position);
    local.y -= std::clamp(local.y, -capsule.half_height, capsule.half_height);
    return abs(length(local) - capsule.radius);
}

}  // namespace

TEST_CASE("a box's wireframe is its twelve edges, turned and placed") {
    const auto segments = wireframe({Box{{1, 2, 3}}, {10, 0, 0}, *Quat::from_raw(0, 0, 1, 1)});
    REQUIRE(segments.size() == 12);
    Fixed total;
    for (const Segment& segment : segments) {
        CHECK(std::ranges::count(segments, segment) == 1);
        total += length(segment.to - segment.from);
        for (const Vec3& corner : {segment.from, segment.to}) {
            CHECK(Vec3{abs(corner.x - 10), abs(corner.y), abs(corner.z)} == Vec3{2, 1, 3});
        }
    }
    CHECK(total == 48);
}

TEST_CASE("round wireframes lie on their surfaces and have no loose end") {
    const Capsule capsule = GENERATE(Capsule{3, 0}, Capsule{0.5_fx, 4});
    const Shape shape = capsule.half_height == 0 ? Shape{Sphere{3}} : Shape{capsule};
    const PlacedShape placed{shape, {-900'000, 5, 7}, Quat::from_axis_angle({1, 2, 3}, 1)};
    const auto segments = wireframe(placed);
    CHECK(segments.size() == (std::holds_alternative<Sphere>(shape) ? 96U : 132U));
    for (const Segment& segment : segments) {
        CHECK(off_surface(placed, capsule, segment.from) < 0.0002_fx);
        CHECK(off_surface(placed, capsule, (segment.from + segment.to) / 2) < capsule.radius / 200);
        CHECK(std::ranges::count_if(segments, [&](const Segment& other) {
                  return other.from == segment.to || other.to == segment.to;
              }) >= 2);
    }
}

TEST_CASE("a world gives the colliders of its living actors at their scaled size") {
    World world = playground();
    const std::vector<Collider> colliders{
        {.shape = Box{{1, 1, 1}}, .offset = {1, 0, 0}, .channel = "wall"},
        {.shape = Sphere{1}, .enabled = false}};
    world.destroy(world.spawn({.colliders = colliders}));
    const ActorId id = world.spawn({.scale = Vec3{2, 1, 1}, .colliders = colliders});
    const std::uint64_t hash = world.hash();

    const auto all = wireframes(world);
    REQUIRE(all.size() == 2);
    CHECK(all[0].collider == ColliderRef{id, 0, "wall"});
    CHECK(all[0].enabled);
    CHECK(all[0].segments == wireframe({Box{{2, 1, 1}}, {2, 0, 0}}));
    CHECK(all[1].collider == ColliderRef{id, 1, "default"});
    CHECK_FALSE(all[1].enabled);
    CHECK(world.hash() == hash);
}

TEST_CASE("2D colliders are outlined by kind") {
    World world = playground();
    add(world, {pixel_max, 2, pixel_max, 4}, {.offx = pixel_max, .offy = -1});
    add(world, {0, 0, 1, 1}, {.one_way = true});
    add_body(world, {0, 0, 1, 1}, {});
    add_lift(world, {0, 0, 1, 1}, {});
    add_trigger(world, {0, 0, 1, 1});
    add_kinematic(world, {0, 0, 1, 1}, 0, 0);
    world.destroy(add(world, {0, 0, 1, 1}));
    world.spawn({.body = BodyPatch{}});

    const auto all = outlines(world);
    std::vector<Outline::Kind> kinds(all.size());
    std::ranges::transform(all, kinds.begin(), &Outline::kind);
    using enum Outline::Kind;
    REQUIRE(kinds == std::vector{solid, one_way, body, lift, trigger, kinematic});
    const Fixed far = pixel_max;
    CHECK(all[0].segments[0] == Segment{{far * 2, 1, 0}, {far * 3, 1, 0}});
    CHECK(all[0].segments[2] == Segment{{far * 3, 5, 0}, {far * 2, 5, 0}});
}

}  // namespace bitstep::test
