#include "games/harness.hpp"

namespace bitstep::testing {

TEST_CASE("a floor's seam pushes a stopped body once") {
    GameHarness play{R"({"templates": {"tile": {"colliders": [
        {"shape": {"type": "box", "half_extents": [2, 1, 2]}, "responses": {"body": "block"}}]}},
      "actors": [{"kind": "tile", "position": [-2, -1, 0]}, {"kind": "tile", "position": [2, -1, 0]},
        {"position": [0, 0.5, 0], "vars": {"gravity": [0, -0.1, 0], "on_hit": "stop"},
         "colliders": [{"shape": {"type": "sphere", "radius": 0.5}, "channel": "body"}]}]})"};
    for (int tick = 0; tick < 5; ++tick) {
        play.step();
        CHECK(play.world.report().events.size() == 2);
        CHECK(play.world.position(ActorId{3}) == Vec3{0, 0.5_fx, 0});
    }
}

TEST_CASE("a box keeps its speed over a seam from which an earlier push has freed it") {
    GameHarness play{R"({"templates": {"tile": {"colliders": [
        {"shape": {"type": "box", "half_extents": [2, 1, 2]}, "responses": {"body": "block"}}]}},
      "actors": [{"kind": "tile", "position": [-2, -1, 0]}, {"kind": "tile", "position": [2, -1, 0]},
        {"position": [-0.624, 0.5, 0],
         "vars": {"velocity": [0.125, 0, 0], "gravity": [0, -0.01, 0], "on_hit": "stop"},
         "colliders": [{"shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]}, "channel": "body"}]}]})"};
    play.wait(10);
    CHECK(play.var(ActorId{3}, "velocity") == Vec3{0.125_fx, 0, 0});
}

TEST_CASE("two bodies share a push, and each applies its own on_hit") {
    GameHarness play{R"({"templates": {"ball": {"colliders": [
        {"shape": {"type": "sphere", "radius": 1}, "responses": {"*": "block"}}]}},
      "actors": [{"kind": "ball", "position": [-1, 0, 0], "vars": {"velocity": [0.25, 1, 0], "on_hit": "stop"}},
        {"kind": "ball", "position": [1, 0, 0], "vars": {"velocity": [-0.25, 1, 0], "on_hit": "bounce"}},
        {"kind": "ball", "position": [9, 0, 0], "vars": {"on_hit": "destroy"}},
        {"kind": "ball", "position": [9, 1, 0]}]})"};
    play.step();
    CHECK(play.world.position(ActorId{1}) == Vec3{-1, 1, 0});
    CHECK(play.world.position(ActorId{2}) == Vec3{1, 1, 0});
    CHECK(play.var(ActorId{1}, "velocity") == Vec3{0, 1, 0});
    CHECK(play.var(ActorId{2}, "velocity") == Vec3{0.25_fx, 1, 0});
    CHECK(play.world.report().removed == std::vector{ActorId{3}});
    CHECK(play.world.position(ActorId{4}) == Vec3{9, 1, 0});
}

TEST_CASE(
    "a fast ball bounces off the thin brick that it breaks, and a fast bullet breaks on a wall") {
    GameHarness play{R"({"templates": {
        "plate": {"colliders": [{"shape": {"type": "box", "half_extents": [0.05, 1, 1]}, "responses": {"*": "block"}}]},
        "ball": {"colliders": [{"shape": {"type": "sphere", "radius": 0.2}}], "vars": {"velocity": [9, 0, 0]}}},
      "actors": [{"kind": "plate", "position": [4, 0, 0], "vars": {"on_hit": "destroy"}},
        {"kind": "ball", "vars": {"on_hit": "bounce"}},
        {"kind": "plate", "position": [4, 5, 0]},
        {"kind": "ball", "position": [0, 5, 0], "vars": {"on_hit": "destroy"}},
        {"kind": "ball", "position": [0, 5, 0.5]}]})"};
    play.step();
    CHECK(play.world.report().removed == std::vector{ActorId{1}, ActorId{4}});
    CHECK(is_near(play.world.position(ActorId{2}).x, 3.75_fx));
    CHECK(play.var(ActorId{2}, "velocity") == Vec3{-9, 0, 0});
    CHECK(play.world.position(ActorId{5}).x == 9);
}

TEST_CASE("a pawn whose seat has no controller keeps its velocity, and no scratch variable stays") {
    GameHarness play{R"({"actors": [{"vars": {"seat": 3, "velocity": [1, 0, 0], "on_hit": "stop"}},
        {"vars": {"seat": -1, "velocity": [1, 0, 0]}}, {"vars": {"seat": 200, "velocity": [1, 0, 0]}}]})"};
    play.hold({.seat = 200, .axes = {-1, 0}}, 2);
    CHECK(play.world.position(ActorId{1}) == Vec3{2, 0, 0});
    CHECK(play.world.position(ActorId{2}) == Vec3{2, 0, 0});
    CHECK(play.world.position(ActorId{3}) == Vec3{-2, 0, 0});
    CHECK((play.world.vars().empty() && play.world.seat_vars(200).empty()));
}

TEST_CASE("an actor that has removed fields of its template reloads from JSON as the same world") {
    const std::string start =
        R"({"templates": {"crate": {"scale": [2, 2, 2], "name": "n", "body": {},
        "colliders": [{"shape": {"type": "sphere", "radius": 1}}], "vars": {"jump": 1}}}, "actors": )";
    const World world = world_of(start + R"([{"kind": "crate", "scale": [1, 1, 1], "name": "",
        "body": null, "position2d": null, "colliders": [], "vars": {"jump": null}}]})");
    std::string report;
    json::write_report(report, world.report(), world.hash(), {.actors = &world});

    const std::string key = R"("actors":)";
    CHECK(world_of(start + report.substr(report.find(key) + key.size())).hash() == world.hash());
    CHECK(json::read_report(report, &sandbox_game())->actors ==
          std::vector{*world.actor(ActorId{1})});
}

TEST_CASE("a seat steers its pawns, which stop when it is left") {
    GameHarness play{R"({"actors": [{"vars": {"seat": 1, "speed": 2}},
        {"body": {"policy": 1}, "vars": {"seat": 1, "speed": 2}}, {"vars": {"seat": 0}}]})"};
    play.hold({.seat = 1, .axes = {1, -1}}, 3);
    play.step({.leaves = {{1}}});
    play.wait(2);
    CHECK(play.world.position(ActorId{1}) == Vec3{6, 0, -6});
    CHECK(play.world.position2d(ActorId{2}) == Point{6, -6});
    CHECK(play.world.position(ActorId{3}) == Vec3{});
}

TEST_CASE("a platformer pawn jumps from the ground only") {
    GameHarness play{sandbox_game(), 2};
    const ActorId jumper = play.world.find("jumper");
    play.hold({.seat = 1, .buttons = 1}, 1);
    CHECK(play.world.body(jumper)->vy == -4.25_fx);
    play.step();
    CHECK(play.world.body(jumper)->vy == -4);
}

}  // namespace bitstep::testing
