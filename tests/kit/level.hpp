// A world that the kit's tests build piece by piece, and move without ticking.
#pragma once

#include <algorithm>
#include <vector>

#include "bitstep/bitstep.hpp"
#include "bitstep/kit/bodies.hpp"
#include "bitstep/kit/character.hpp"
#include "support/catch.hpp"

namespace bitstep::testing {

class KitGame final : public Game {
public:
    KitGame() : Game("kit", 1) {}

    kit::CharacterController controller{{.ground = actor_var<ActorId>("ground"),
                                         .ground_position = actor_var<Vec3>("ground_position"),
                                         .ground_rotation = actor_var<Quat>("ground_rotation")}};
};

inline constexpr Capsule person{0.4_fx, 0.5_fx};
inline constexpr Vec3 y_axis{0, 1, 0};
inline constexpr Vec3 z_axis{0, 0, 1};

inline Quat turned(const Vec3& axis, Fixed degrees) {
    return Quat::from_axis_angle(axis, degrees * pi / 180);
}

inline bool is_near(const Vec3& value, const Vec3& wanted, Fixed tolerance = 0.002_fx) {
    UNSCOPED_INFO(to_string(value.x) << ", " << to_string(value.y) << ", " << to_string(value.z));
    return length(value - wanted) <= tolerance;
}

template <class T>
void shuffle(std::vector<T>& items, Random& random) {
    for (std::int64_t last = std::ssize(items) - 1; last > 0; --last) {
        std::swap(items[last], items[random.integer(0, last)]);
    }
}

struct Level {
    World world = *World::create(game<KitGame>(), {});

    ActorId add(const PlacedShape& placed, const Text& channel = "level") {
        const Collider collider{
            .shape = placed.shape, .channel = channel, .responses = {{"*", Response::block}}};
        return world.spawn({.position = placed.position,
                            .rotation = placed.rotation,
                            .colliders = std::vector{collider}});
    }

    /// A floor whose top is at y = 0.
    ActorId add_floor() { return add({Box{{40, 0.5_fx, 40}}, {0, -0.5_fx, 0}}); }

    [[nodiscard]] bool is_in_scenery(ActorId id) const {
        return !world.query_shape(*world.placed(id, 0), {.channels = {"level"}}).empty();
    }
};

/// A character that falls, and is steered by the test.
class Character {
public:
    Character(Level& level, const Vec3& position, const Shape& shape = person)
        : id(level.add({shape, position}, "character")), level_(&level) {}

    /// Walks at a horizontal velocity, or jumps if `velocity.y` is positive.
    const kit::CharacterMove& walk(const Vec3& velocity = {}, int ticks = 1) {
        for (int tick = 0; tick < ticks; ++tick) {
            const Fixed rise = velocity.y != 0 ? velocity.y : last.velocity.y - 0.008_fx;
            last = game<KitGame>().controller.move(level_->world, id,
                                                   {velocity.x, rise, velocity.z}, settings);
        }
        return last;
    }

    [[nodiscard]] Vec3 position() const { return level_->world.position(id); }

    ActorId id;
    kit::CharacterSettings settings;
    kit::CharacterMove last;

private:
    Level* level_;
};

}  // namespace bitstep::testing
