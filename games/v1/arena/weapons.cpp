// The weapons: a hitscan ray gun, and rockets, which are projectiles.
#include <algorithm>

#include "v1/arena/arena.hpp"

namespace bitstep::v1::arena {
namespace {

constexpr std::int64_t ray_damage = 25;
constexpr std::int64_t rocket_damage = 60;
constexpr Fixed rocket_speed = 0.6_fx;
constexpr Fixed rocket_radius = 0.15_fx;
constexpr std::uint32_t rocket_life_ticks = 120;
constexpr std::uint32_t reload_ticks = 20;
constexpr std::uint32_t respawn_ticks = 60;

/// The seat that a variable names, if it is a fighter's. A scene can put any number there.
std::optional<Seat> fighting_seat(std::int64_t value) {
    if (value < 0 || value >= fighters_max) return std::nullopt;
    return static_cast<Seat>(value);
}

}  // namespace

void Arena::fire(World& world, ActorId fighter, const Controls& controls) const {
    if (world.timer_left("reload", fighter)) return;
    const std::int64_t seat = world.get(fighter, seat_);
    const std::int64_t rockets = world.get(fighter, rockets_);
    const Ray aim{world.position(fighter), facing(world, fighter), ray_range};

    if ((controls.buttons & rocket_button) != 0 && rockets > 0) {
        world.set(fighter, rockets_, rockets - 1);
        const ActorId rocket = world.spawn(
            {.kind = "rocket",
             .position = aim.origin,
             .vars = {fired_by_.with(seat), velocity_.with(aim.direction * rocket_speed)}});
        world.start_timer(rocket_life_ticks, {.name = "expire", .actor = rocket});
    } else if ((controls.buttons & ray_button) != 0) {
        const std::optional<RayHit> hit = world.query_ray(aim, blocking_filter(fighter));
        const Vec3 end = hit ? hit->point : aim.origin + aim.direction * ray_range;
        world.raise("ray", {{"seat", seat}, {"from", aim.origin}, {"to", end}});
        if (hit) hurt(world, hit->target.actor, ray_damage, seat);
    } else {
        return;
    }
    world.start_timer(reload_ticks, {.name = "reload", .actor = fighter});
}

// A rocket moves further in a tick than a wall is thick, so the pass alone could miss it.
void Arena::fly(World& world, ActorId rocket) const {
    const Vec3 velocity = world.get(rocket, velocity_);
    const std::int64_t attacker = world.get(rocket, fired_by_);
    const std::optional<Seat> seat = fighting_seat(attacker);
    const std::optional<RayHit> hit =
        world.query_sphere_cast({world.position(rocket), velocity, length(velocity)}, rocket_radius,
                                blocking_filter(seat ? world.get(*seat, fighter_) : ActorId::none));
    if (!hit) return world.move_by(rocket, velocity);

    world.raise("explosion", {{"seat", attacker}, {"at", hit->point}});
    world.destroy(rocket);
    hurt(world, hit->target.actor, rocket_damage, attacker);
}

void Arena::hurt(World& world, ActorId victim, std::int64_t damage, std::int64_t attacker) const {
    if (!world.alive(victim) || !world.has(victim, health_)) return;
    const std::int64_t health = std::max(world.get(victim, health_), damage) - damage;
    world.set(victim, health_, health);
    if (health > 0) return;

    const std::int64_t seat = world.get(victim, seat_);
    world.destroy(victim);
    world.start_timer(respawn_ticks, {.name = "respawn", .payload = seat});
    world.raise("kill", {{"seat", attacker}, {"victim", seat}});
    // A rocket can outlast its player. An empty seat scores nothing.
    const std::optional<Seat> scorer = fighting_seat(attacker);
    if (scorer && world.has(*scorer, fighter_)) {
        world.set(*scorer, score_, std::min(world.get(*scorer, score_), INT64_MAX - 1) + 1);
    }
}

}  // namespace bitstep::v1::arena
