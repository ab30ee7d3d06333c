#include <array>

#include "accuracy.hpp"
#include "bitstep/limits.hpp"
#include "collision/geometry/narrow_phase.hpp"
#include "support/catch.hpp"

using namespace bitstep;

namespace {

constexpr Fixed last_bit = Fixed::from_raw(1);

std::array<Shape, 3> shapes_of_size(Fixed size) {
    return {Box{{size, size, size}}, Sphere{size}, Capsule{size, size}};
}

}  // namespace

TEST_CASE("manifolds and gaps agree with the reference") {
    for (std::size_t family = 0; family < reference::pair_families.size(); ++family) {
        reference::Trials trials{family};
        int pairs = 0;
        for (int number = 0; number < 1000; ++number) {
            const reference::PairTrial trial = (trials.*reference::pair_families[family])();
            const std::optional<Manifold> found = contact(trial.a, trial.b);
            const reference::WorstError error = contact_error(trial, found);
            CAPTURE(family, number, error.what);
            REQUIRE(error.share <= 1);
            REQUIRE(penetrates(make_convex(trial.a), make_convex(trial.b)) == found.has_value());
            if (found) REQUIRE(found->depth > 0);
            if (number % 8 == 0) REQUIRE(gap_error(trial, gap(trial.a, trial.b)).share <= 1);
            pairs += found ? 1 : 0;
        }
        CHECK(pairs > 150);
    }
}

TEST_CASE("gaps across the world agree with the reference") {
    reference::Trials trials{1};
    for (int number = 0; number < 200; ++number) {
        const reference::PairTrial trial = trials.far_apart();
        CAPTURE(number);
        REQUIRE(gap_error(trial, gap(trial.a, trial.b)).share <= 1);
    }
}

TEST_CASE("touching is not a pair and one step more is, at every size and quarter turn") {
    const Quat quarter = *Quat::from_raw(0, 1, 0, 1);
    const Quat nearly_quarter = *Quat::from_raw(0, quarter.raw()[1] + 1, 0, quarter.raw()[3] - 1);
    const Quat turn = GENERATE_COPY(Quat{}, quarter, nearly_quarter, *Quat::from_raw(1, 0, 0, 1),
                                    quarter * quarter * quarter);
    const Fixed size = GENERATE(Fixed{size_min}, Fixed{1}, 1000.3_fx, Fixed{size_max});
    const Vec3 place{-900'000, 7, 900'000};
    for (const Shape& first : shapes_of_size(size)) {
        for (const Shape& second : shapes_of_size(size)) {
            CAPTURE(turn.raw(), size.raw(), first.index(), second.index());
            const PlacedShape a{first, place, turn};
            PlacedShape b{second, place + Vec3{size * 2, 0, 0}, turn.inverse()};
            CHECK_FALSE(contact(a, b));
            CHECK(gap(a, b) == 0);
            b.position.x -= last_bit;
            const std::optional<Manifold> found = contact(a, b);
            REQUIRE(found);
            CHECK(found->depth == last_bit);
            CHECK(found->normal == Vec3{1, 0, 0});
        }
    }
}

TEST_CASE("touching at a slant is not a pair") {
    CHECK_FALSE(contact({Sphere{2}}, {Sphere{3}, {3, 4, 0}}));
    CHECK_FALSE(contact({Box{{1, 1, 1}}}, {Sphere{7}, {3, 4, 7}}));
    // This turn takes X to (0.6, 0.8, 0), which no binary fraction holds.
    const Quat slant = *Quat::from_raw(0, 0, 1, 2);
    for (const Shape& shape : shapes_of_size(2)) {
        CHECK_FALSE(contact({Box{{3, 3, 3}}, {}, slant}, {shape, {3, 4, 0}, slant}));
    }
}

TEST_CASE("depth rounds up") {
    // 2 - sqrt(2) is 38,390.1 steps.
    CHECK(contact({Sphere{1}}, {Sphere{1}, {1, 1, 0}})->depth.raw() == 38'391);
}

TEST_CASE("ties break by a fixed rule") {
    const Quat turn = *Quat::from_raw(1, 2, 3, 4);
    CHECK(contact({Sphere{1}, {}, turn}, {Sphere{2}})->normal == Vec3{1, 0, 0});
    CHECK(contact({Sphere{2}}, {Capsule{1, 0}, {}, turn})->normal == Vec3{1, 0, 0});
    for (const Shape& shape : shapes_of_size(1)) {
        CHECK(contact({shape}, {shape})->normal == Vec3{1, 0, 0});
    }
    CHECK(contact({Box{{2, 1, 1}}}, {Sphere{1}})->normal == Vec3{0, 1, 0});
    CHECK(contact({Sphere{1}}, {Box{{2, 1, 1}}})->normal == Vec3{0, -1, 0});
}

TEST_CASE("a shape that lies flat on a floor touches it under its middle") {
    const PlacedShape floor{Box{{size_max, 1, size_max}}, {0, -1, 0}};
    const Vec3 place{9000, 0.75_fx, -50};
    const Quat lying = *Quat::from_raw(0, 0, 1, 1);
    for (const Shape& shape : shapes_of_size(1)) {
        const std::optional<Manifold> found = contact(floor, {shape, place, lying});
        REQUIRE(found);
        CHECK(found->normal == Vec3{0, 1, 0});
        CHECK(found->depth == 0.25_fx);
        CHECK(found->point.x == place.x);
        CHECK(found->point.z == place.z);
    }
}

TEST_CASE("sizes and positions beyond the limits saturate") {
    const Fixed most = Fixed::from_raw(INT64_MAX);
    const Fixed least = Fixed::from_raw(INT64_MIN);
    const Quat turn = *Quat::from_raw(1, 2, 3, 4);
    CHECK(contact({Sphere{most}}, {Sphere{least}})->depth == size_max + size_min);
    CHECK(gap({Capsule{1, least}}, {Box{{0, -1, 0}}, {0, 3, 0}}) == 2 - size_min);
    for (const Shape& shape : shapes_of_size(most)) {
        const PlacedShape high{shape, {most, most, most}, turn};
        const PlacedShape low{shape, {least, least, least}, turn};
        CHECK(contact(high, high));
        CHECK_FALSE(contact(high, low));
        CHECK(gap(high, low) > position_max);
    }
}

TEST_CASE("AABBs enclose their shapes tightly") {
    reference::Trials trials{2};
    for (int number = 0; number < 1000; ++number) {
        const PlacedShape shape = trials.deep().a;
        const reference::ReferenceShape body{shape};
        const Int3 bounds = bounding_half_extents(make_convex(shape));
        const std::array<reference::Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const double spare = reference::real(Fixed::from_raw(bounds[axis])) -
                                 body.core_extent(axes[axis]) - body.radius;
            CAPTURE(number, axis);
            REQUIRE(spare >= 0);
            REQUIRE(spare <= body.tolerance());
        }
    }
}
