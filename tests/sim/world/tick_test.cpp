#include "sim/world/scripted.hpp"

namespace bitstep::testing {

TEST_CASE("a tick calls the hooks in the stated order") {
    Scripted game;
    Scene scene{.actors = {ball_at(0, Response::overlap), ball_at(1, Response::overlap),
                           ball_at(9, Response::block), ball_at(10, Response::block)}};
    scene.actors[3].vars = {game.first.with(1), game.second.with(1)};
    scene.actors[1].vars = {game.first.with(1)};
    World world = game.start(scene);
    world.start_timer(1, {.name = "older"});
    world.start_timer(1, {.name = "newer"});
    game.when("mode", [](World& w) { w.destroy(ActorId{1}); });

    const Frame frame{.inputs = {{.seat = 5, .actions = {{game.shout, {game.volume.with(11)}}}}},
                      .joins = {{.seat = 7}, {.seat = 2}},
                      .leaves = {{.seat = 7}}};
    CHECK(game.step(world, frame) == Lines{"join 7", "join 2", "leave 7", "control 2", "control 5",
                                           "shout 11", "actor 2", "actor 4", "second 4", "first 2",
                                           "first 4", "timer older", "timer newer", "begin 1 2",
                                           "hit 3 4", "mode", "end 1 2"});
    CHECK(world.report().removed == std::vector{ActorId{1}});
}

TEST_CASE("2D movement comes after the systems and before the timers") {
    Scripted game;
    World world =
        game.start({.actors = {{.body = BodyPatch{.vx = 3}, .vars = {game.first.with(1)}}}});
    world.start_timer(1, {.name = "t"});
    std::vector<std::int32_t> seen;
    game.script = [&](World& w, const std::string&) {
        seen.push_back(w.position2d(ActorId{1})->x);
    };
    CHECK(game.step(world) == Lines{"actor 1", "first 1", "timer t", "mode"});
    CHECK(seen == std::vector{0, 0, 3, 3});
}

TEST_CASE("a paused tick runs commands and controllers and nothing else") {
    Scripted game;
    Scene scene{.actors = {ball_at(0, Response::block), ball_at(1, Response::block), {}}};
    scene.actors[0].vars = {game.first.with(1)};
    World world = game.start(scene);

    const Frame pause{.commands = {command::Pause{}, command::Destroy{ActorId{3}}}, .joins = {{0}}};
    CHECK(game.step(world, pause) == Lines{"join 0", "control 0"});
    CHECK((world.tick() == 1 && world.time() == 0));
    CHECK((world.exists(ActorId{3}) && !world.alive(ActorId{3})));

    world = game.restored(world);
    game.when("control 0", [](World& w) { w.set_paused(false); });
    CHECK(game.step(world) == Lines{"control 0", "actor 1", "first 1", "hit 1 2", "mode"});
    CHECK(world.report().removed == std::vector{ActorId{3}});
}

TEST_CASE("an actor that game code spawns collides at once and first ticks in the next step") {
    Scripted game;
    World world = game.start();
    ActorPatch ticking = ball_at(0, Response::block);
    ticking.vars = {game.first.with(1)};
    game.when("join 0", [&](World& w) { w.spawn(ticking); });

    CHECK(game.step(world, {.commands = {command::Spawn{ticking}}, .joins = {{0}}}) ==
          Lines{"join 0", "control 0", "actor 1", "first 1", "hit 1 2", "mode"});
    CHECK(world.report().spawned == std::vector{ActorId{1}, ActorId{2}});
    CHECK(game.step(world) ==
          Lines{"control 0", "actor 1", "actor 2", "first 1", "first 2", "hit 1 2", "mode"});
}

TEST_CASE("a handler cannot change this tick's hits and begins") {
    Scripted game;
    World world =
        game.start({.actors = {ball_at(0, Response::overlap), ball_at(1, Response::overlap),
                               ball_at(-1.5_fx, Response::overlap)}});
    game.when("begin 1 2", [](World& w) {
        w.destroy(ActorId{1});
        w.spawn(ball_at(1, Response::block));
        for (int i = 0; i < 2; ++i) w.raise("raised");
    });
    CHECK(game.step(world) == Lines{"begin 1 2", "begin 1 3", "end 1 2", "end 1 3", "mode"});
    CHECK(event_names(world.report()) ==
          Lines{"begin", "begin", "raised", "raised", "destroyed", "destroyed"});
    CHECK(game.step(world) == Lines{"hit 2 4", "mode"});
}

TEST_CASE("an overlap_end handler can read the removed actor and destroy another") {
    Scripted game;
    World world =
        game.start({.actors = {ball_at(3, Response::overlap), ball_at(1.5_fx, Response::overlap),
                               ball_at(0, Response::overlap)}});
    game.step(world);
    game.when("end 2 3", [](World& w) {
        CHECK(w.collider_count(ActorId{3}) == 1);
        w.destroy(ActorId{2});
    });
    CHECK(game.step(world, commanding(command::Destroy{ActorId{3}})) ==
          Lines{"end 2 3", "end 1 2", "mode"});
    CHECK(world.actors() == std::vector{ActorId{1}});
}

TEST_CASE("overlap_end repeats the channels of its overlap_begin") {
    Scripted game;
    const Text channel = "a channel with a name too long to be held inline";
    World world = game.start(
        {.actors = {ball_at(0, Response::overlap, channel), ball_at(1, Response::overlap)}});
    game.step(world);
    world.change(ActorId{1}, ball_at(0, Response::overlap, "renamed"));
    CHECK(game.step(world) == Lines{"mode"});
    world = game.restored(world);
    world.move_by(ActorId{2}, {9, 0, 0});
    game.step(world);
    CHECK(std::get<OverlapEnd>(world.report().events.at(0)).a.channel == channel);
}

TEST_CASE("closing ends every overlap, runs the handlers and changes nothing") {
    Scripted game;
    World world =
        game.start({.actors = {ball_at(0, Response::overlap), ball_at(1, Response::overlap)}});
    game.step(world);
    game.when("end 1 2", [](World& w) { w.raise("farewell"); });
    const std::uint64_t before = world.hash();
    const Report closing = world.closing_report();
    CHECK(event_names(closing) == Lines{"closed", "farewell"});
    CHECK((closing.closed && closing.tick == 1));
    CHECK(world.hash_from_scratch() == before);
}

TEST_CASE("the first result stays, and is reported in its tick and on closing") {
    Scripted game;
    World world = game.start();
    game.when("mode", [](World& w) { w.finish({{"tick", w.tick()}}); });
    game.step(world);
    CHECK(world.report().result == Values{{"tick", 1}});
    game.step(world);
    CHECK_FALSE(world.report().result);
    CHECK(game.restored(world).closing_report().result == Values{{"tick", 1}});
}

}  // namespace bitstep::testing
