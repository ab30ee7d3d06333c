#include "accuracy.hpp"
#include "bitstep/limits.hpp"
#include "support/catch.hpp"

using namespace bitstep;
using reference::hit_of;

namespace {

Shape each_unit_shape() {
    return GENERATE(Shape{Box{{1, 1, 1}}}, Shape{Sphere{1}}, Shape{Capsule{1, 2}});
}

}  // namespace

TEST_CASE("rays and sphere casts agree with the reference") {
    for (std::size_t family = 0; family < reference::cast_families.size(); ++family) {
        reference::Trials trials{family};
        int hits = 0;
        for (int number = 0; number < 2500; ++number) {
            const reference::CastTrial trial = (trials.*reference::cast_families[family])();
            const std::optional<CastHit> found = hit_of(trial);
            const reference::WorstError error = cast_error(trial, found);
            CAPTURE(family, number, error.what);
            REQUIRE(error.share <= 1);
            if (found) REQUIRE(found->distance <= trial.ray.max_distance);
            hits += found ? 1 : 0;
        }
        CHECK(hits > 800);
    }
}

TEST_CASE("a cast's distance is inclusive, and its direction of any length") {
    const PlacedShape target{each_unit_shape(), {position_max, 0, 0}};
    const Fixed radius = GENERATE(Fixed{0}, 0.5_fx);
    const Fixed distance = position_max * 2 - 1 - radius;
    for (const std::int64_t raw : {std::int64_t{1}, Fixed::raw_one, INT64_MAX}) {
        Ray ray{{-position_max, 0, 0}, {Fixed::from_raw(raw), 0, 0}, distance};
        const std::optional<CastHit> found = hit_of({target, ray, radius});
        REQUIRE(found);
        CHECK(found->distance == distance);
        CHECK(found->point == Vec3{position_max - 1, 0, 0});
        CHECK(found->normal == Vec3{-1, 0, 0});
        ray.max_distance -= Fixed::from_raw(1);
        CHECK_FALSE(hit_of({target, ray, radius}));
    }
}

TEST_CASE("a cast that starts inside hits at once, with the normal against it") {
    const Ray ray{{0.5_fx, 0, 0}, {0, 0, 3}, 0};
    const std::optional<CastHit> found = hit_of({{each_unit_shape()}, ray, GENERATE(0, 2)});
    REQUIRE(found);
    CHECK(found->distance == 0);
    CHECK(found->point == ray.origin);
    CHECK(found->normal == Vec3{0, 0, -1});
}

TEST_CASE("a cast that starts on the surface hits going in, and not going out") {
    const PlacedShape target{each_unit_shape()};
    const Fixed radius = GENERATE(0, 2);
    const Vec3 origin{1 + radius, 0, 0};
    const std::optional<CastHit> inward = hit_of({target, {origin, {-2, 1, 1}, 9}, radius});
    REQUIRE(inward);
    CHECK(inward->distance == 0);
    CHECK(inward->normal == Vec3{1, 0, 0});
    CHECK_FALSE(hit_of({target, {origin, {2, 1, 1}, 9}, radius}));
}

TEST_CASE("a ray hits what it grazes, and a sphere slides past") {
    const PlacedShape target{each_unit_shape()};
    CHECK(hit_of({target, {{1, 0, 5}, {0, 0, -1}, 9}, 0}));
    CHECK_FALSE(hit_of({target, {{3, 0, 5}, {0, 0, -1}, 9}, 2}));
    CHECK_FALSE(hit_of({target, {{3, 0, 0}, {0, 0, -1}, 9}, 2}));
}

TEST_CASE("a sphere meets a box's edges and corners where they are") {
    const PlacedShape box{Box{{1, 1, 1}}};
    const std::optional<CastHit> edge = hit_of({box, {{10, 4, 0}, {-1, 0, 0}, 20}, 5});
    REQUIRE(edge);
    CHECK(edge->distance == 5);
    CHECK(edge->point == Vec3{1, 1, 0});
    CHECK(edge->normal == Vec3{0.8_fx, 0.6_fx, 0});
    const std::optional<CastHit> corner = hit_of({box, {{10, 3, 4}, {-1, 0, 0}, 20}, 7});
    REQUIRE(corner);
    CHECK(corner->distance == 3);
    CHECK(corner->point == Vec3{1, 1, 1});
    CHECK_FALSE(hit_of({box, {{10, 5, 5}, {-1, 0, 0}, 20}, 5}));
}

TEST_CASE("a cast takes any input") {
    const Fixed most = Fixed::from_raw(INT64_MAX);
    const Fixed least = Fixed::from_raw(INT64_MIN);
    const PlacedShape target{each_unit_shape()};
    CHECK_FALSE(hit_of({target, {{}, {}, 1}, 0}));
    CHECK_FALSE(hit_of({target, {{}, {1, 0, 0}, -1}, 0}));
    CHECK(hit_of({target, {{most, most, most}, {least, least, least}, most}, most}));
    CHECK_FALSE(hit_of({target, {{least, most, least}, {least, most, most}, most}, least}));
}
