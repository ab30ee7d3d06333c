// A computer player: it closes in on the nearest rival, circles it, and shoots when it can see it.
#include "v1/arena/arena.hpp"

namespace bitstep::v1::arena {

ActorId Arena::nearest_rival(const World& world, ActorId fighter) const {
    const auto distance_to = [&](ActorId other) {
        return length(world.position(other) - world.position(fighter));
    };
    ActorId nearest = ActorId::none;
    world.for_each_with(health_, [&](ActorId other) {
        if (other == fighter) return;
        if (nearest == ActorId::none || distance_to(other) < distance_to(nearest)) nearest = other;
    });
    return nearest;
}

Input Arena::bot(const World& world, Seat seat) const {
    const ActorId fighter = world.get(seat, fighter_);
    const ActorId rival = nearest_rival(world, fighter);
    if (!world.alive(fighter) || rival == ActorId::none) return {.seat = seat};

    const Vec3 to_rival = world.position(rival) - world.position(fighter);
    const Vec3 ahead = normalized({to_rival.x, 0, to_rival.z});
    const std::optional<RayHit> seen =
        world.query_ray({world.position(fighter), to_rival, ray_range}, blocking_filter(fighter));
    const bool sees_rival = seen && seen->target.actor == rival;

    // A bot must not use the world's generator, so it seeds its own from the tick.
    Random random{world.tick() / 45 * fighters_max + seat};
    const Vec3 aside = cross(ahead, {0, 1, 0}) * random.fixed(-1, 1);
    const Vec3 heading = sees_rival && length(to_rival) < 5 ? aside : ahead + aside;
    const Vec3 aim = ahead + aside * 0.12_fx;

    std::uint32_t buttons = sees_rival ? ray_button | rocket_button : 0;
    if (!sees_rival && world.tick() % 45 == 0) buttons |= jump_button;
    return {.seat = seat, .buttons = buttons, .axes = {heading.x, heading.z, aim.x, aim.z}};
}

}  // namespace bitstep::v1::arena
