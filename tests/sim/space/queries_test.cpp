#include <algorithm>
#include <tuple>

#include "collision/geometry/beam.hpp"
#include "support/catch.hpp"
#include "worlds.hpp"

namespace bitstep::test {
namespace {

/// `ignore` if the filter leaves the collider out.
Response seen_through(const QueryFilter& filter, const Standing& target) {
    const Response response = response_between(filter.channel, filter.responses, target.collider);
    const bool is_excluded = std::ranges::count(filter.exclude, target.ref.actor) > 0;
    if (is_excluded || (filter.blocking_only && response != Response::block))
        return Response::ignore;
    return response;
}

std::vector<ShapeHit> shape_hits_of_each(const World& world, const PlacedShape& shape,
                                         const QueryFilter& filter) {
    std::vector<ShapeHit> hits;
    for (const Standing& target : all_standing(world)) {
        const Response response = seen_through(filter, target);
        const std::optional<Manifold> manifold = contact(shape, target.shape);
        if (manifold && response != Response::ignore)
            hits.push_back({target.ref, response, *manifold});
    }
    return hits;
}

/// Casts at each collider in turn, with no broad phase.
std::vector<RayHit> beam_hits_of_each(const World& world, const Ray& ray, Fixed radius,
                                      const QueryFilter& filter) {
    std::vector<RayHit> hits;
    const std::optional<Beam> beam = make_beam(ray, radius);
    for (const Standing& target : all_standing(world)) {
        const Response response = seen_through(filter, target);
        const Solid solid = make_solid(target.shape);
        Impact impact;
        if (response != Response::ignore && beam && cast(*beam, solid, impact)) {
            hits.push_back({target.ref, response, impact.distance, impact.point, impact.normal});
        }
    }
    std::ranges::sort(hits, {}, [](const RayHit& hit) {
        return std::tuple{hit.distance, hit.target.actor, hit.target.collider};
    });
    return hits;
}

std::optional<RayHit> first_of(const std::vector<RayHit>& hits) {
    return hits.empty() ? std::nullopt : std::optional{hits.front()};
}

QueryFilter random_filter(const World& world, Mischief& mischief) {
    if (mischief.one_in(2)) return {.responses = {{"*", Response::overlap}}};
    QueryFilter filter{mischief.channel(), mischief.responses(), mischief.one_in(3)};
    while (mischief.one_in(2)) filter.exclude.push_back(mischief.someone(world));
    return filter;
}

/// Aimed at an actor from near, from across the world or from outside it, at times along an axis.
Ray random_ray(const World& world, const Terrain& terrain, Mischief& mischief) {
    const Vec3 aim = world.position(mischief.someone(world));
    Vec3 back = mischief.vector(mischief.one_in(3) ? position_max * 3 : terrain.spread * 2);
    if (mischief.one_in(4)) back.x = 0;
    if (mischief.one_in(4)) back.y = 0;
    return {aim + back, -back, mischief.one_in(2) ? length(back) : Fixed{INT32_MAX}};
}

/// Runs `check` on every terrain, after each of many changes. It returns the number of its hits.
template <class Check>
void after_every_change(const Check& check) {
    for (const Terrain& terrain : terrains()) {
        World world = empty_world();
        Mischief mischief{terrain, 6};
        mischief.populate(world, 90);
        std::size_t hits = 0;
        for (int round = 0; round < 120; ++round) {
            CAPTURE(terrain.name, round);
            mischief.meddle(world);
            if (mischief.one_in(6)) mischief.drift(world);
            if (mischief.one_in(20)) REQUIRE(world.step().ok());
            hits += check(world, terrain, mischief, random_filter(world, mischief));
        }
        CHECK(hits > 20);
    }
}

}  // namespace

TEST_CASE("a shape query finds what testing each collider finds") {
    after_every_change([](const World& world, const Terrain& /*terrain*/, Mischief& mischief,
                          const QueryFilter& filter) {
        const PlacedShape shape{mischief.shape(), mischief.somewhere(), mischief.rotation()};
        const std::vector<ShapeHit> expected = shape_hits_of_each(world, shape, filter);
        REQUIRE((world.query_shape(shape, filter) == expected));
        return expected.size();
    });
}

TEST_CASE("a ray finds what testing each collider finds") {
    after_every_change([](const World& world, const Terrain& terrain, Mischief& mischief,
                          const QueryFilter& filter) {
        Ray ray = random_ray(world, terrain, mischief);
        const std::vector<RayHit> expected = beam_hits_of_each(world, ray, 0, filter);
        REQUIRE((world.query_ray_all(ray, filter) == expected));
        REQUIRE((world.query_ray(ray, filter) == first_of(expected)));
        if (!expected.empty()) {
            ray.max_distance = expected.back().distance;
            REQUIRE((world.query_ray_all(ray, filter) == expected));
        }
        return expected.size();
    });
}

TEST_CASE("a sphere cast finds what testing each collider finds") {
    after_every_change([](const World& world, const Terrain& terrain, Mischief& mischief,
                          const QueryFilter& filter) {
        const Ray path = random_ray(world, terrain, mischief);
        const Fixed radius = mischief.size();
        const std::vector<RayHit> expected = beam_hits_of_each(world, path, radius, filter);
        REQUIRE((world.query_sphere_cast(path, radius, filter) == first_of(expected)));
        return expected.size();
    });
}

TEST_CASE("of hits at one distance, a ray takes the lowest actor and collider") {
    World world = empty_world();
    for (int i = 0; i < 40; ++i) world.spawn({.colliders = std::vector{ball(), ball()}});
    world.move_by(ActorId{2}, {0, 1, 0});
    REQUIRE(world.step().ok());
    world.move_by(ActorId{2}, {0, -1, 0});

    const auto hit = world.query_ray({{-5, 0, 0}, {1, 0, 0}, 4}, {.exclude = {ActorId{1}}});
    REQUIRE(hit.has_value());
    CHECK((hit->target == ColliderRef{ActorId{2}, 0, "default"}));
    CHECK(hit->distance.raw() == Fixed{4}.raw());
}

TEST_CASE("a query with no direction, no reach or nothing near finds nothing") {
    World world = empty_world();
    CHECK_FALSE(world.query_ray({{}, {1, 0, 0}, 10}).has_value());
    spawn_at(world, {}, ball());
    CHECK_FALSE(world.query_ray({{}, {}, 10}).has_value());
    CHECK(world.query_ray_all({{}, {1, 0, 0}, -1}).empty());

    const Fixed most = Fixed::from_raw(INT64_MAX);
    CHECK(world.query_shape({Sphere{most}, {most, -most, most}}).empty());
    CHECK_FALSE(
        world.query_sphere_cast({{most, most, -most}, {most, 0, 1}, most}, most).has_value());
}

}  // namespace bitstep::test
