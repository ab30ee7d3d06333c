// Walking and jumping. The kit's character controller moves a fighter's first collider.
#include <algorithm>

#include "arena/arena.hpp"

namespace bitstep::arena {
namespace {

constexpr Fixed walk_speed = 0.09_fx;
constexpr Fixed jump_speed = 0.16_fx;
constexpr Fixed gravity = 0.008_fx;
constexpr Fixed fall_speed_max = 0.35_fx;

}  // namespace

void Arena::steer(World& world, ActorId fighter, const Controls& controls) const {
    Vec3 heading{controls.axes[0], 0, controls.axes[1]};
    if (length(heading) > 1) heading = normalized(heading);
    Vec3 velocity = heading * walk_speed;
    velocity.y = world.get(fighter, velocity_).y;
    if ((controls.pressed & jump_button) != 0 && controller_.on_ground(world, fighter)) {
        velocity.y = jump_speed;
    }
    world.set(fighter, velocity_, velocity);

    const Vec3 aim{controls.axes[2], 0, controls.axes[3]};
    const Vec3 look = aim != Vec3{} ? aim : heading;
    if (look != Vec3{}) world.set_rotation(fighter, Quat::looking_along(look));
}

void Arena::walk(World& world, ActorId fighter) const {
    Vec3 velocity = world.get(fighter, velocity_);
    velocity.y = std::max(velocity.y - gravity, -fall_speed_max);
    world.set(fighter, velocity_, move(world, fighter, velocity));
}

// Returns the velocity that is left.
Vec3 Arena::move(World& world, ActorId fighter, const Vec3& velocity) const {
    if (world.collider_count(fighter) > 0)
        return controller_.move(world, fighter, velocity).velocity;
    // A scene need not give fighters a collider.
    world.move_by(fighter, velocity);
    return velocity;
}

}  // namespace bitstep::arena
