#include <algorithm>

#include "sim/world/scripted.hpp"

namespace bitstep::testing {
namespace {

/// The ticks, among the next `count`, in which the timer "t" fires.
std::vector<Tick> firings(const Scripted& game, World& world, int count) {
    std::vector<Tick> ticks;
    for (int i = 0; i < count; ++i) {
        const auto fired = std::ranges::count(game.step(world), "timer t");
        ticks.insert(ticks.end(), fired, world.tick());
    }
    return ticks;
}

}  // namespace

TEST_CASE("a timer waits at least one tick, from whichever hook it is started") {
    const std::string hook = GENERATE("join 0", "control 0", "actor 1", "mode");
    const std::uint32_t wait = GENERATE(0U, 1U, 3U);
    Scripted game;
    World world = game.start({.actors = {{.vars = {game.first.with(1)}}}});
    game.when(hook, [wait](World& w) {
        if (w.tick() == 1) w.start_timer(wait, {.name = "t"});
    });
    CHECK(std::ranges::count(game.step(world, {.joins = {{0}}}), "timer t") == 0);
    CHECK(firings(game, world, 5) == std::vector<Tick>{1 + std::max(wait, 1U)});
}

TEST_CASE("a repeating timer stops during a pause and survives a restore") {
    Scripted game;
    World world = game.start();
    world.start_timer(2, {.name = "t", .payload = Value::List{1, "two"}, .period = 3});
    CHECK(firings(game, world, 3) == std::vector<Tick>{2});

    world.set_paused(true);
    CHECK(firings(game, world, 10).empty());
    world = game.restored(world);
    CHECK(world.timer_left("t") == 2);
    world.set_paused(false);
    CHECK(firings(game, world, 6) == std::vector<Tick>{15, 18});
}

TEST_CASE("timers that are due together fire in the order of their creation") {
    Scripted game;
    World world = game.start();
    world.start_timer(1, {.name = "z", .period = 1});
    world.start_timer(2, {.name = "a"});
    game.step(world);
    world.start_timer(1, {.name = "m"});
    world = game.restored(world);
    CHECK(game.step(world) == Lines{"timer z", "timer a", "timer m", "mode"});
}

TEST_CASE("of timers with one name, the time left is that of the next to fire") {
    Scripted game;
    World world = game.start();
    world.start_timer(3, {.name = "t"});
    world.start_timer(1, {.name = "t", .period = 5});
    for (const std::uint64_t left : {1, 2, 1, 3}) {
        CHECK(world.timer_left("t") == left);
        game.step(world);
    }
    CHECK_FALSE(world.timer_left("s"));
}

TEST_CASE("a timer ends when it is cancelled or its actor is destroyed") {
    Scripted game;
    World world = game.start({.actors = {{}, {}}});
    for (const ActorId id : {ActorId::none, ActorId{1}, ActorId{2}}) {
        world.start_timer(1, {.name = "t", .actor = id, .period = 1});
        world.start_timer(9, {.name = "u", .actor = id});
    }
    CHECK(firings(game, world, 1).size() == 3);
    world.destroy(ActorId{1});
    CHECK(firings(game, world, 1).size() == 2);
    game.when("timer t", [](World& w) { w.cancel_timers("t"); });
    CHECK(firings(game, world, 2) == std::vector<Tick>{3, 3, 4});
    CHECK(world.timer_left("u") == 5);
    CHECK_FALSE(world.timer_left("u", ActorId{1}));
}

}  // namespace bitstep::testing
