// A capsule character controller: it walks, jumps from the ground, and is pushed out of what it
// hits. The capsule's round bottom is enough to slide it up a low step.
#include <algorithm>

#include "v1/arena/arena.hpp"

namespace bitstep::v1::arena {
namespace {

constexpr Fixed walk_speed = 0.09_fx;
constexpr Fixed jump_speed = 0.16_fx;
constexpr Fixed gravity = 0.008_fx;
constexpr Fixed fall_speed_max = 0.35_fx;
constexpr Fixed ground_tolerance = 0.05_fx;
/// The least Y component of a normal that still counts as ground.
constexpr Fixed ground_slope = 0.5_fx;

/// Whether the fighter's capsule, lowered a little, overlaps a walkable surface.
bool is_on_ground(const World& world, ActorId fighter) {
    std::optional<PlacedShape> lowered = world.placed(fighter, 0);
    if (!lowered) return false;
    lowered->position.y -= ground_tolerance;
    return std::ranges::any_of(
        world.query_shape(*lowered, blocking_filter(fighter)),
        [](const ShapeHit& hit) { return -hit.manifold.normal.y >= ground_slope; });
}

}  // namespace

void Arena::steer(World& world, ActorId fighter, const Controls& controls) const {
    Vec3 heading{controls.axes[0], 0, controls.axes[1]};
    if (length(heading) > 1) heading = normalized(heading);
    Vec3 velocity = heading * walk_speed;
    velocity.y = world.get(fighter, velocity_).y;
    if ((controls.pressed & jump_button) != 0 && is_on_ground(world, fighter)) {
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
    world.set(fighter, velocity_, velocity);
    world.move_by(fighter, velocity);
}

void Arena::push_out(World& world, const Hit& hit, ActorId fighter, const Vec3& way_out) const {
    if (!world.has(fighter, health_)) return;
    const std::optional<Manifold> left = world.contact(hit);
    if (!left) return;

    // Between two fighters, the first moves out by half of the depth and the second by the rest.
    const bool shares = fighter == hit.a.actor && world.has(hit.b.actor, health_);
    world.move_by(fighter, way_out * (shares ? left->depth / 2 : left->depth));

    Vec3 velocity = world.get(fighter, velocity_);
    const bool lands = way_out.y >= ground_slope && velocity.y < 0;
    const bool bumps_head = way_out.y <= -ground_slope && velocity.y > 0;
    if (lands || bumps_head) velocity.y = 0;
    world.set(fighter, velocity_, velocity);
}

}  // namespace bitstep::v1::arena
