// Shape casts against the floating-point reference, and against the engine's own overlap test.
#include "collision/geometry/shape_cast.hpp"

#include <array>
#include <optional>

#include "support/catch.hpp"
#include "trials.hpp"

namespace bitstep::reference {
namespace {

constexpr double step_size = 1.0 / Fixed::raw_one;

struct ShapeCastTrial {
    PlacedShape target;
    PlacedShape mover;
    Vec3 direction;
    Fixed max_distance;

    [[nodiscard]] std::optional<CastHit> hit() const {
        const auto cast = make_shape_cast(make_convex(mover), direction, max_distance);
        CastHit found;
        if (!cast || !intersect(*cast, make_convex(target), found)) return std::nullopt;
        return found;
    }
    [[nodiscard]] PlacedShape mover_at(const Vec3& position) const {
        return {mover.shape, position, mover.rotation};
    }
    [[nodiscard]] PlacedShape moved_by(Fixed distance) const {
        return mover_at(point_at({mover.position, direction}, distance));
    }
    [[nodiscard]] double size() const {
        return ReferenceShape{target}.bounding_radius() + ReferenceShape{mover}.bounding_radius();
    }
    /// The documented bound on the gap that a hit leaves.
    [[nodiscard]] double gap_max() const {
        return 1.5e-3 + 3e-7 * size() + 1e-8 * length(real(mover.position - target.position));
    }
    [[nodiscard]] double reference_gap(double distance) const {
        ReferenceShape moved{mover};
        moved.centre = moved.centre + unit(real(direction)) * distance;
        return -signed_depth(ReferenceShape{target}, moved);
    }
    /// The least gap up to `distance`, by golden-section search of that convex function.
    [[nodiscard]] double least_reference_gap(double distance) const {
        const double ratio = (std::sqrt(5.0) - 1) / 2;
        double far = 0;
        double near = distance;
        double best = ratio * distance;
        double least = reference_gap(best);
        while (std::abs(near - far) > 1e-5) {
            const double probe = best + (far - best) * (1 - ratio);
            const double gap = reference_gap(probe);
            if (gap < least) {
                near = std::exchange(best, probe);
                least = gap;
            } else {
                far = std::exchange(near, probe);
            }
        }
        return least;
    }
};

/// Backs the second shape of a pair away, and casts it at where it was.
ShapeCastTrial approach(Trials& trials, PairFamily family, std::size_t variant) {
    const PairTrial pair = (trials.*family)();
    ShapeCastTrial trial{pair.a, pair.b};
    Vector way = unit(trials.within(1));
    if (variant % 4 == 1) way = {0, -1, 0};
    if (const auto touching = contact(pair.a, pair.b); touching && variant % 4 == 2) {
        // Onto the surface at a grazing angle.
        const Vector normal = real(touching->normal);
        trial.mover.position += touching->normal * touching->depth;
        way = unit(cross(way, normal)) - normal * std::pow(10, trials.between(-4, -1));
    }
    const double back = variant % 16 == 3 ? 1e5 : trial.size() * trials.between(0.1, 3);
    trial.mover.position -= nearest_fixed(way * back);
    trial.direction = nearest_fixed(way * 1e9);
    trial.max_distance = nearest_fixed(back * trials.between(0.8, 3));
    return trial;
}

/// Runs `check` on seeded casts of every family, and requires that some of each family hit.
template <class Check>
void for_each_shape_cast(std::size_t count, const Check& check) {
    for (std::size_t family = 0; family < pair_families.size(); ++family) {
        Trials trials{900 + family};
        std::size_t hits = 0;
        for (std::size_t index = 0; index < count; ++index) {
            CAPTURE(family, index);
            const ShapeCastTrial trial = approach(trials, pair_families[family], index);
            const std::optional<CastHit> hit = trial.hit();
            REQUIRE((hit && hit->penetration) == contact(trial.mover, trial.target).has_value());
            if (hit && hit->penetration) continue;
            hits += hit ? 1 : 0;
            check(trial, hit, trials);
        }
        CHECK(hits > count / 8);
    }
}

void check_hit_against_reference(const ShapeCastTrial& trial, const CastHit& hit) {
    const ReferenceShape target{trial.target};
    const ReferenceShape landed{trial.moved_by(hit.distance)};
    const Vector normal = unit(real(hit.normal));
    REQUIRE(trial.reference_gap(real(hit.distance)) <= trial.gap_max());
    REQUIRE(std::abs(length(real(hit.normal)) - 1) <= 1e-4);
    REQUIRE(std::abs(target.distance(real(hit.point))) <= target.tolerance() + 1e-7 * trial.size());
    REQUIRE(landed.distance(real(hit.point)) <= 2 * trial.gap_max());
    // The normal is that of a plane between the shapes, up to its own rounding.
    const double gap_along_normal = dot(landed.centre - target.centre, normal) - target.radius -
                                    landed.radius - target.core_extent(normal) -
                                    landed.core_extent(normal);
    REQUIRE(gap_along_normal >= -step_size - 4e-5 * trial.size());
}

std::optional<CastHit> cast_at(const PlacedShape& target, const PlacedShape& mover,
                               const Vec3& direction, Fixed max_distance = 10) {
    return ShapeCastTrial{target, mover, direction, max_distance}.hit();
}

const std::array<Shape, 3> unit_high_shapes{Box{{1, 1, 1}}, Sphere{1}, Capsule{0.25_fx, 0.75_fx}};

}  // namespace

TEST_CASE("a shape cast stops where the reference first touches, and never tunnels") {
    for_each_shape_cast(100, [](const ShapeCastTrial& trial, const std::optional<CastHit>& hit,
                                Trials& /*trials*/) {
        const double reach = real(hit ? hit->distance : trial.max_distance);
        // A cast that starts on a slanted surface may follow it as far as its normal can tell.
        const bool may_slide = !hit && trial.reference_gap(0) <= trial.gap_max();
        REQUIRE(trial.least_reference_gap(reach) >=
                -step_size - 2e-8 * trial.size() - (may_slide ? 5e-5 * reach : 0));
        if (hit) check_hit_against_reference(trial, *hit);
    });
}

TEST_CASE("moving by a shape cast's distance never penetrates, however the move is rounded") {
    for_each_shape_cast(2000, [](const ShapeCastTrial& trial, const std::optional<CastHit>& hit,
                                 Trials& trials) {
        if (!hit || hit->distance == 0) return;
        const Vec3 start = trial.mover.position;
        // A client's own numbers are each up to half a step from the engine's.
        const Vector in_doubles = real(start) + trials.within(step_size / 2) +
                                  unit(real(trial.direction)) *
                                      (real(hit->distance) + trials.between(-0.5, 0.5) * step_size);
        std::vector landings{trial.moved_by(hit->distance),
                             trial.mover_at(nearest_fixed(in_doubles))};
        if (hit->distance <= 48) {
            landings.push_back(trial.mover_at(start + normalized(trial.direction) * hit->distance));
        }
        for (const PlacedShape& landed : landings) {
            REQUIRE_FALSE(contact(landed, trial.target).has_value());
            REQUIRE_FALSE(contact(trial.target, landed).has_value());
        }
    });
}

TEST_CASE("a shape cast from a hit, along the surface or away from it, does not hit it again") {
    for_each_shape_cast(2000, [](const ShapeCastTrial& trial, const std::optional<CastHit>& hit,
                                 Trials& trials) {
        if (!hit || hit->distance == 0) return;
        const PlacedShape landed = trial.moved_by(hit->distance);
        const Vector normal = unit(real(hit->normal));
        const Vector along = unit(cross(normal, trials.within(1)));
        for (const Vector& way : {normal, along, along * -1, along + normal * 0.01}) {
            REQUIRE_FALSE(cast_at(trial.target, landed, nearest_fixed(way * 1e9), 100000));
        }
        // The slide and the bounce that a game computes in fixed point.
        const Vec3 velocity = nearest_fixed(unit(real(trial.direction)) * trials.between(0.01, 1));
        for (const Vec3& next : {velocity - hit->normal * dot(velocity, hit->normal),
                                 reflect(velocity, hit->normal)}) {
            REQUIRE_FALSE(cast_at(trial.target, landed, next, length(next)));
        }
    });
}

TEST_CASE("a shape cast stops eight steps short of a floor, and its distance is inclusive") {
    const PlacedShape floor{Box{{10, 1, 10}}, {0, -1, 0}};
    for (const Shape& shape : unit_high_shapes) {
        const auto hit = cast_at(floor, {shape, {2, 4, 0}}, {0, -1, 0}, 3);
        REQUIRE(hit.has_value());
        CHECK(std::abs(hit->distance.raw() - (Fixed{3}.raw() - 8)) <= 1);
        CHECK((hit->normal == Vec3{0, 1, 0}));
        CHECK((hit->point == Vec3{2, 0, 0}));
        CHECK_FALSE(cast_at(floor, {shape, {2, 4, 0}}, {0, -1, 0}, 2.9999_fx));
    }
}

TEST_CASE("a shape that exactly touches a floor slides onto the next flush piece") {
    const PlacedShape next{Box{{1, 1, 1}}, {4, -1, 0}};
    for (const Shape& shape : unit_high_shapes) {
        const Quat yaw = Quat::from_axis_angle({0, 1, 0}, 0.3_fx);
        CHECK_FALSE(cast_at(next, {shape, {0, 1, 0}, yaw}, {1, 0, 0}));
        const auto down = cast_at(next, {shape, {4, 1, 0}, yaw}, {1, -1, 0});
        REQUIRE(down.has_value());
        CHECK(down->distance.raw() == 0);
        CHECK((down->normal == Vec3{0, 1, 0}));
        CHECK_FALSE(down->penetration.has_value());
    }
}

TEST_CASE("a shape that comes down just past a seam gets the floor's normal") {
    const PlacedShape next{Box{{1, 1, 1}}, {4, -1, 0}};
    const auto hit = cast_at(next, {Box{{1, 1, 1}}, {1, 1.001_fx, 0}}, {1000, -0.95_fx, 0});
    REQUIRE(hit.has_value());
    CHECK((hit->normal == Vec3{0, 1, 0}));
}

TEST_CASE("a shape cast that starts inside gives the way out, whichever way it heads") {
    const PlacedShape wall{Box{{1, 5, 5}}};
    for (const Shape& shape : unit_high_shapes) {
        for (const Vec3& way : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}}) {
            PlacedShape mover{shape, {1, 0, 0}};
            const auto hit = cast_at(wall, mover, way);
            REQUIRE((hit && hit->penetration));
            CHECK(hit->distance.raw() == 0);
            CHECK((hit->normal == -way));
            mover.position -= hit->penetration->normal * hit->penetration->depth;
            CHECK_FALSE(cast_at(wall, mover, {0, 0, 1}));
        }
    }
}

}  // namespace bitstep::reference
