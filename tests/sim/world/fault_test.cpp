#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <new>
#include <stdexcept>

#include "sim/world/scripted.hpp"

namespace bitstep::testing {

TEST_CASE("a tick whose handler throws does not count") {
    Scripted game;
    World world =
        game.start({.actors = {ball_at(0, Response::overlap), ball_at(1, Response::overlap),
                               ball_at(9, Response::overlap)}});
    game.step(world);
    game.when("begin 2 3", [](World&) { throw std::runtime_error{"no room"}; });
    const Status faulted =
        world.step(commanding(command::Set{{.id = ActorId{2}, .position = Vec3{8, 0, 0}}}));

    REQUIRE_FALSE(faulted);
    CHECK(faulted.error().message == "tick 2 faulted: a hook threw: no room");
    CHECK(game.calls.back() == "begin 2 3");
    CHECK(world.tick() == 1);
    CHECK_FALSE(world.step());

    // The overlap that tick 1 began is the one that gets an end.
    const Report closing = world.closing_report();
    REQUIRE(closing.events.size() == 1);
    CHECK(std::get<OverlapEnd>(closing.events[0]).a.actor == ActorId{1});
    CHECK(closing.fault == "a hook threw: no room");
}

TEST_CASE("no hook runs after the one that asks for a fault") {
    Scripted game;
    const ActorPatch ticking{.vars = {game.first.with(1)}};
    World world = game.start({.actors = {ticking, ticking}});
    game.when("actor 1", [](World& w) { w.fail("enough"); });
    CHECK_FALSE(world.step());
    CHECK(game.calls == Lines{"actor 1"});
    CHECK(world.fault() == "enough");
}

TEST_CASE("going past a limit faults the world and names the limit") {
    Scripted game;
    const auto fault_of = [&](const Scene& scene, const Frame& frame) {
        World world = game.start(scene);
        (void)world.step(frame);
        return world.fault().str();
    };

    Scene crowd{.max_pairs = 3, .actors = std::vector(3, ball_at(0, Response::block))};
    CHECK(fault_of(crowd, {}).empty());
    crowd.max_pairs = 2;
    CHECK(fault_of(crowd, {}) == "more pairs in one tick than max_pairs, which is 2");

    Scene colourful;
    for (std::size_t i = 0; i < channels_max; ++i) {
        colourful.actors.push_back(ball_at(0, Response::ignore, std::to_string(i)));
    }
    CHECK(
        fault_of(colourful, commanding(command::Spawn{ball_at(0, Response::ignore, "7")})).empty());
    CHECK(fault_of(colourful, commanding(command::Spawn{ball_at(0, Response::ignore, "new")})) ==
          "more than the limit of 256 channels in use");
}

TEST_CASE("a value from game code that cannot be stored faults the world") {
    Scripted game;
    World world = game.start({.map = {"."}, .actors = {{}}});
    SECTION("an enum value with no name") {
        world.set(ActorId{1}, game.mood, Scripted::Mood{9});
    }
    SECTION("an undeclared variable") {
        world.spawn({.vars = {{"unheard of", 1}}});
    }
    SECTION("a list in a list") {
        world.start_timer(1, {.payload = Value::List(1, Value::List{})});
    }
    SECTION("a list in a list of an event") {
        game.when("mode", [](World& w) { w.raise("e", {{"n", Value::List(1, Value::List{})}}); });
        CHECK_FALSE(world.step());
    }
    SECTION("a glyph that is no character") {
        world.set_cell(0, 0, 0xD800);
    }
    CHECK_FALSE(world.fault().empty());
}

TEST_CASE("running out of memory is rethrown, and its tick does not count") {
    Scripted game;
    World world = game.start();
    game.when("mode", [](World&) { throw std::bad_alloc{}; });
    CHECK_THROWS_AS(world.step(), std::bad_alloc);
    CHECK(world.tick() == 0);
    CHECK(world.step().error().message == "the world has faulted: out of memory");
}

TEST_CASE("the handle of another game's variable stops the program") {
    const Scripted game;
    const Scripted other;
    const World world = game.start();
    const pid_t child = ::fork();
    if (child == 0) {
        const rlimit no_core{};
        ::setrlimit(RLIMIT_CORE, &no_core);
        ::close(STDERR_FILENO);
        (void)std::signal(SIGABRT, SIG_DFL);
        ::_exit(world.has(other.sun) ? 1 : 0);
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT));
}

TEST_CASE("a hook cannot step its own world") {
    Scripted game;
    World world = game.start();
    game.when("mode", [](World& w) { CHECK_FALSE(w.step()); });
    game.step(world);
    CHECK(world.tick() == 1);
}

}  // namespace bitstep::testing
