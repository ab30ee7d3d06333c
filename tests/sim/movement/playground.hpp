// A world with 2D actors only, and short ways to fill it.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "bitstep/world/world.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

/// A game that leaves everything to the engine.
class IdleGame final : public Game {
public:
    IdleGame() : Game("idle", 1) {}
};

inline World playground(std::vector<Text> map = {}, std::int32_t tile = 16,
                        std::vector<Edge> open_edges = {}) {
    Scene scene{.game = "idle", .map = std::move(map)};
    if (!scene.map.empty()) scene.solids = Solids{tile, U'#', U'-', std::move(open_edges)};
    auto world = World::create(game<IdleGame>(), scene);
    REQUIRE(world.ok());
    return *std::move(world);
}

inline ActorId add(World& world, const Rect& rect, Collider2d collider = {}) {
    const ActorId id = world.spawn({.position2d = PointPatch{rect.x, rect.y}});
    collider.w = rect.w;
    collider.h = rect.h;
    world.set_collider2d(id, collider);
    return id;
}

inline ActorId add_body(World& world, const Rect& rect, const Body& body,
                        const Collider2d& collider = {}) {
    const ActorId id = add(world, rect, collider);
    world.set_body(id, body);
    return id;
}

inline ActorId add_lift(World& world, const Rect& rect, const Body& body) {
    return add_body(world, rect, body, {.one_way = true});
}

inline ActorId add_kinematic(World& world, const Rect& rect, Fixed vx, Fixed vy,
                             const Collider2d& collider = {}) {
    return add_body(world, rect, {.vx = vx, .vy = vy, .kinematic = true}, collider);
}

inline ActorId add_trigger(World& world, const Rect& rect) {
    return add(world, rect, {.is_trigger = true});
}

inline void step(World& world, int ticks = 1) {
    for (int tick = 0; tick < ticks; ++tick) REQUIRE(world.step().ok());
}

inline bool is_at(const World& world, ActorId id, std::int32_t x, std::int32_t y) {
    return world.position2d(id) == Point{x, y};
}

}  // namespace bitstep::test
