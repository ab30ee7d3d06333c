#include <array>

#include "bitstep/state/snapshot.hpp"
#include "playground.hpp"

namespace bitstep::test {

TEST_CASE("a body leaves the map through an open edge and no other, and comes back") {
    constexpr std::array edges{Edge::left, Edge::right, Edge::top, Edge::bottom};
    constexpr std::array<Point, 4> ways{{{-100, 0}, {100, 0}, {0, -100}, {0, 100}}};
    for (const Edge open : edges) {
        for (std::size_t side = 0; side < edges.size(); ++side) {
            const Point way = ways[side];
            World world = playground({"."}, 16, {open});
            const ActorId body = add_body(world, {0, 0, 16, 16}, {.vx = way.x, .vy = way.y});
            step(world);
            CHECK(world.position2d(body) == (edges[side] == open ? way : Point{}));
            world.set_body(body, {.vx = -2 * way.x, .vy = -2 * way.y});
            step(world);
            if (edges[side] == open) CHECK(is_at(world, body, 0, 0));
        }
    }
}

TEST_CASE("the walls of closed edges end at an open edge") {
    World world = playground({"."}, 16, {Edge::bottom});
    const ActorId level = add_body(world, {0, 15, 4, 4}, {.vx = -50});
    const ActorId below = add_body(world, {0, 20, 4, 4}, {.vx = -50});
    step(world);
    CHECK((is_at(world, level, 0, 15) && is_at(world, below, -50, 20)));
}

TEST_CASE("colliders, triggers and queries work beyond an open edge") {
    World world = playground({"."}, 16, {Edge::bottom});
    const ActorId body = add_body(world, {0, 0, 8, 8}, {.vy = 500});
    const ActorId trigger = add_trigger(world, {0, 100, 16, 1});
    add(world, {0, 208, 16, 1});
    step(world);
    CHECK((is_at(world, body, 0, 200) && world.body(body)->on_ground));
    CHECK(world.collider2d(trigger)->hit == body);
    CHECK(world.query_rect({0, 200, 1, 1}) == std::vector{body});
    CHECK(world.query_cells({0, 16, 16, 500}).empty());
}

TEST_CASE("open edges are a set, which a snapshot keeps") {
    const World world = playground({"."}, 16, {Edge::bottom, Edge::left, Edge::bottom});
    CHECK(world.hash() == playground({"."}, 16, {Edge::left, Edge::bottom}).hash());
    CHECK(world.hash() != playground({"."}).hash());
    const auto restored = load_snapshot(save_snapshot(world), games<IdleGame>());
    CHECK(restored->solids()->open_edges == std::vector{Edge::left, Edge::bottom});
}

TEST_CASE("an edge that does not exist is an error") {
    const Scene scene{.solids = Solids{16, U'#', 0, {Edge::top, Edge{4}}}};
    CHECK(World::create(game<IdleGame>(), scene).error().place == "/solids/open_edges/1");
}

}  // namespace bitstep::test
