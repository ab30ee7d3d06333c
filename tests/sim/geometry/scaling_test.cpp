// Scaled colliders against actor rotation x scale x (offset + collider rotation x point).
#include "collision/geometry/scaling.hpp"

#include "bitstep/bitstep.hpp"
#include "bitstep/internal/shear.hpp"
#include "support/catch.hpp"
#include "trials.hpp"

namespace bitstep::reference {
namespace {

class InertGame final : public Game {
public:
    InertGame() : Game("inert", 1) {}
};

struct ScaledActor {
    Collider collider;
    Vec3 scale{1, 1, 1};
    Quat rotation;

    [[nodiscard]] Result<World> world(std::uint32_t rules) const {
        return World::create(
            game<InertGame>(),
            {.actors = {{.rotation = rotation, .scale = scale, .colliders = std::vector{collider}}},
             .rules = rules});
    }
    [[nodiscard]] PlacedShape placed(std::uint32_t rules = 2) const {
        return *world(rules)->placed(ActorId{1}, 0);
    }
    /// Where a renderer draws a point of the collider.
    [[nodiscard]] Vector drawn(const Vector& point) const {
        const Vector local = real(collider.offset) + turned(collider.rotation, point);
        const Vector by = real(scale);
        return turned(rotation, {local.x * by.x, local.y * by.y, local.z * by.z});
    }
    /// The mean squared distance from each drawn corner of the box to the nearest of `fitted`.
    [[nodiscard]] double corner_error(const PlacedShape& fitted) const {
        const auto corner = [](const Shape& box, int index) {
            const Vector half = real(std::get<Box>(box).half_extents);
            return Vector{index % 2 == 0 ? half.x : -half.x, index / 2 % 2 == 0 ? half.y : -half.y,
                          index / 4 == 0 ? half.z : -half.z};
        };
        double sum = 0;
        for (int i = 0; i < 8; ++i) {
            double least = INFINITY;
            for (int j = 0; j < 8; ++j) {
                const Vector miss = real(fitted.position) +
                                    turned(fitted.rotation, corner(fitted.shape, j)) -
                                    drawn(corner(collider.shape, i));
                least = std::min(least, dot(miss, miss));
            }
            sum += least;
        }
        return sum / 8;
    }
};

ScaledActor random_scaled_box(Trials& trials) {
    const auto size = [&] { return trials.between(0.25, 4); };
    const auto factor = [&] { return trials.between(-1, 1) < 0 ? -size() : size(); };
    return {{.shape = Box{nearest_fixed({size(), size(), size()})},
             .offset = nearest_fixed(trials.within(3)),
             .rotation = trials.rotation()},
            nearest_fixed({factor(), factor(), factor()}),
            trials.rotation()};
}

const Quat quarter_about_z = *Quat::from_raw(0, 0, 1, 1);

}  // namespace

TEST_CASE("a scaled box is exactly where it is drawn, whenever that is a box") {
    Trials trials{41};
    for (int index = 0; index < 600; ++index) {
        CAPTURE(index);
        ScaledActor actor = random_scaled_box(trials);
        Vec3& scale = actor.scale;
        if (index % 3 == 0) {  // Mirrored and even.
            scale = {scale.x, scale.y < 0 ? scale.x : -scale.x, scale.z < 0 ? scale.x : -scale.x};
        } else if (index % 3 == 1) {  // Quarter turns.
            actor.collider.rotation =
                index % 2 == 0 ? quarter_about_z : *Quat::from_raw(1, 1, -1, 1);
        } else {  // Turned in a plane that is scaled evenly.
            scale.z = scale.z < 0 ? scale.x : -scale.x;
            actor.collider.rotation = Quat::from_axis_angle({0, 1, 0}, index) * quarter_about_z;
        }
        REQUIRE(std::sqrt(actor.corner_error(actor.placed())) < 1e-4);
        REQUIRE_FALSE(internal::is_sheared(actor.collider, scale));
    }
}

TEST_CASE("a sheared box becomes the nearest box") {
    Trials trials{42};
    for (int index = 0; index < 200; ++index) {
        CAPTURE(index);
        const ScaledActor actor = random_scaled_box(trials);
        const PlacedShape fitted = actor.placed();
        // With the drawn edges c and the box's axes q, the best sizes leave sum(c.c - (c.q)^2).
        const Vector half = real(std::get<Box>(actor.collider.shape).half_extents);
        const auto error_of = [&](const Quat& rotation) {
            double sum = 0;
            for (const Vector& edge :
                 {Vector{half.x, 0, 0}, Vector{0, half.y, 0}, Vector{0, 0, half.z}}) {
                const Vector drawn = actor.drawn(edge) - actor.drawn({});
                sum += dot(drawn, drawn) - std::pow(dot(drawn, turned(rotation, unit(edge))), 2);
            }
            return sum;
        };
        const double least = error_of(fitted.rotation);
        REQUIRE(actor.corner_error(fitted) <= least + 1e-3);
        for (int other = 0; other < 40; ++other) {
            const Quat nudge = Quat::from_axis_angle(nearest_fixed(trials.within(1)), 0.05_fx);
            REQUIRE(least <=
                    error_of(other % 2 == 0 ? trials.rotation() : fitted.rotation * nudge) * 1.001 +
                        1e-3);
        }
    }
}

TEST_CASE("a scaled capsule lies along its drawn segment, and takes the largest factor") {
    Trials trials{43};
    for (int index = 0; index < 200; ++index) {
        ScaledActor actor = random_scaled_box(trials);
        actor.collider.shape = Capsule{1, 2};
        const PlacedShape placed = actor.placed();
        const Vector segment = unit(actor.drawn({0, 1, 0}) - actor.drawn({}));
        REQUIRE(length(cross(segment, turned(placed.rotation, {0, 1, 0}))) < 1e-6);
        const Fixed largest =
            std::max({abs(actor.scale.x), abs(actor.scale.y), abs(actor.scale.z)});
        REQUIRE((placed.shape == Shape{Capsule{largest, 2 * largest}}));
    }
}

TEST_CASE("rules 1 scale a rotated box along its own axes, and each rules check their own sizes") {
    ScaledActor actor{{.shape = Box{{1, 2, 3}}, .rotation = quarter_about_z}, {-4, 1, 1}};
    CHECK((actor.placed(1) == PlacedShape{Box{{4, 2, 3}}, {}, quarter_about_z}));
    CHECK((actor.placed(2) == PlacedShape{Box{{1, 8, 3}}, {}, quarter_about_z.inverse()}));
    actor.scale.x = 10'000;
    CHECK(actor.world(1).ok());
    CHECK(actor.world(2).error().place.starts_with("/actors/0/colliders/0/shape/half_extents"));
}

TEST_CASE("any scale of any rotated shape gives a shape within the limits") {
    Trials trials{44};
    const std::array<Fixed, 5> extremes{0, Fixed::from_raw(1), -1, unscaled_max, -unscaled_max};
    for (std::size_t i = 0; i < 125; ++i) {
        const Vec3 scale{extremes[i % 5], extremes[i / 5 % 5], extremes[i / 25]};
        for (const Shape& shape : {Shape{Box{{unscaled_max, Fixed::from_raw(1), unscaled_max}}},
                                   Shape{Capsule{1, unscaled_max}}}) {
            const ScaledShape scaled = scaled_shape(shape, trials.rotation(), scale, 2);
            const ReferenceShape result{{saturated_shape(scaled.shape), {}, scaled.rotation}};
            REQUIRE(result.bounding_radius() <= 2 * real(size_max));
            REQUIRE(result.bounding_radius() >= real(size_min));
        }
    }
}

}  // namespace bitstep::reference
