#include "bouncing_game.hpp"

#include <algorithm>

#include "bitstep_library.hpp"

namespace bitstep::bench {

Scene BouncingGame::scene_of(const Scenario& scenario) {
    Scene scene{
        .game = game<BouncingGame>().name(),
        .vars = {{"low", Value{scenario.bounds.low}}, {"high", Value{scenario.bounds.high}}}};
    for (const Item& item : scenario.items) {
        ActorPatch& actor = scene.actors.emplace_back(actor_of(item));
        if (item.role != ColliderRole::scenery) actor.vars.set("velocity", Value{item.velocity});
    }
    return scene;
}

void BouncingGame::tick_actor(World& world, ActorId id) const {
    const Vec3 low = world.get(low_);
    const Vec3 high = world.get(high_);
    Vec3 velocity = world.get(id, velocity_);
    Vec3 position = world.position(id) + velocity;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const Fixed wall = std::clamp(position.*axis, low.*axis, high.*axis);
        if (wall == position.*axis) continue;
        position.*axis = wall + wall - position.*axis;
        velocity.*axis = -(velocity.*axis);
        world.set(id, velocity_, velocity);
    }
    world.set_position(id, position);
}

}  // namespace bitstep::bench
