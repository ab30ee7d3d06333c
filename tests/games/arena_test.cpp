#include <algorithm>

#include "games/harness.hpp"

namespace bitstep::testing {
namespace {

constexpr std::uint32_t arena_jump = 1;
constexpr std::uint32_t arena_ray = 2;
constexpr std::uint32_t arena_rocket = 4;
constexpr std::uint32_t arena_menu = 8;
constexpr Fixed standing = 0.9_fx;

ActorId place_fighter(GameHarness& play, Seat seat, Fixed x, Fixed z) {
    const ActorId fighter = play.actor_of(seat, "fighter");
    play.world.set_position(fighter, {x, standing, z});
    return fighter;
}

Input aiming_east(std::uint32_t buttons) {
    return {.buttons = buttons, .axes = {0, 0, 1, 0}};
}

}  // namespace

TEST_CASE("arena: a fighter climbs the step and is stopped by a wall") {
    GameHarness play{arena_game(), 1};
    const ActorId fighter = place_fighter(play, 0, -4, 2);
    play.hold({.axes = {1, 0}}, 45);
    CHECK(is_near(play.world.position(fighter).y, standing + 0.15_fx));
    play.wait(150);
    CHECK(is_near(play.world.position(fighter).y, standing));
    CHECK(is_near(play.world.position(fighter).x, 10.1_fx));
}

TEST_CASE("arena: a fighter jumps from the ground, and not again in the air") {
    GameHarness play{arena_game(), 1};
    const ActorId fighter = place_fighter(play, 0, -8, 0);
    play.step();
    play.hold({.buttons = arena_jump}, 10);
    CHECK(play.world.position(fighter).y > 1.9_fx);
    play.hold({}, 10);
    play.hold({.buttons = arena_jump}, 22);
    CHECK(is_near(play.world.position(fighter).y, standing));
}

TEST_CASE("arena: fighters that spawn on one point part, and push nobody into a wall") {
    GameHarness play{arena_game(), 0};
    play.step(
        {.commands = {command::SetVars{{{"spawn_points", Value::List{Vec3{10, standing, 0}}}}}},
         .joins = {{0}, {1}, {2}, {3}}});
    for (Seat seat = 0; seat < 4; ++seat) play.hold({.seat = seat, .axes = {1, 0}}, 1);
    for (int tick = 0; tick < 60; ++tick) {
        play.step();
        for (Seat seat = 0; seat < 4; ++seat) {
            REQUIRE(play.world.position(play.actor_of(seat, "fighter")).x <= 10.1_fx);
        }
    }
    CHECK(std::ranges::none_of(play.world.report().events, [](const Event& event) {
        return std::holds_alternative<Hit>(event);
    }));
}

TEST_CASE("arena: a fighter can have any shape, or none") {
    const auto [colliders, lands] = GENERATE(table<std::string, bool>(
        {{R"([{"shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]}}])", true},
         {R"([{"shape": {"type": "sphere", "radius": 0.5}}])", true},
         {R"([{"shape": {"type": "sphere", "radius": 0.5}, "enabled": false}])", false},
         {"[]", false}}));
    GameHarness play{R"({"game": "arena", "vars": {"spawn_points": [[0, 1, 0]]},
        "actors": [{"position": [0, -1, 0], "colliders": [
            {"shape": {"type": "box", "half_extents": [9, 1, 9]}, "responses": {"*": "block"}}]}],
        "templates": {"fighter": {"colliders": )" +
                     colliders + "}}}"};
    play.step({.joins = {{0}}});
    play.hold({.axes = {1, 0}}, 30);
    const Vec3 position = play.world.position(play.actor_of(0, "fighter"));
    CHECK(is_near(position.x, 2.7_fx));
    CHECK(is_near(position.y, 0.5_fx) == lands);
}

TEST_CASE("arena: four rays kill and score, and the victim comes back") {
    GameHarness play{arena_game(), 2};
    place_fighter(play, 0, -4, 0);
    const ActorId victim = place_fighter(play, 1, 4, 0);

    // The pickup between the two only overlaps, so it stops no shot.
    play.hold(aiming_east(arena_ray), 21);
    CHECK(play.var(victim, "health") == 75);
    play.wait(45);
    CHECK(play.raised("kill") == std::vector<Values>{{{"seat", 0}, {"victim", 1}}});
    CHECK(play.seat_var(0, "score") == 1);
    CHECK_FALSE(play.world.exists(victim));
    play.hold({}, 60);
    CHECK(play.var(play.actor_of(1, "fighter"), "health") == 100);
}

TEST_CASE("arena: a pillar stops a ray") {
    GameHarness play{arena_game(), 2};
    place_fighter(play, 0, -6, -6);
    const ActorId hidden = place_fighter(play, 1, 0, -6);
    play.hold(aiming_east(arena_ray), 1);
    CHECK(play.raised("ray").size() == 1);
    CHECK(play.var(hidden, "health") == 100);
}

TEST_CASE("arena: one of two fighters gets a pickup, which comes back, and its rockets hit") {
    GameHarness play{arena_game(), 2};
    const ActorId first = place_fighter(play, 0, -5.5_fx, -3);
    const ActorId second = place_fighter(play, 1, -4.5_fx, -3);
    play.step();
    CHECK(play.raised("pickup").size() == 1);
    CHECK((play.var(first, "rockets") == 3 && play.var(second, "rockets").empty()));

    place_fighter(play, 0, -8, 8);
    place_fighter(play, 1, -2, 8);
    play.hold(aiming_east(arena_rocket), 1);
    play.hold({}, 5);
    CHECK(play.var(second, "health") == 100);
    play.wait(10);
    CHECK(play.var(second, "health") == 40);

    const ActorId pickup = play.world.find("rockets");
    CHECK_FALSE(play.world.collider(pickup, 0)->enabled);
    play.wait(300);
    CHECK(play.world.collider(pickup, 0)->enabled);
}

TEST_CASE("arena: the menu stops the match, and can start it again") {
    GameHarness play{arena_game(), 2};
    const ActorId fighter = place_fighter(play, 0, 0, 5);
    play.hold({.buttons = arena_menu, .axes = {1, 0}}, 5);
    CHECK(play.world.position(fighter) == Vec3{0, standing, 5});

    play.hold({.seat = 1, .actions = {{"menu", {{"item", "restart"}}}}}, 1);
    CHECK_FALSE(play.world.paused());
    CHECK_FALSE(play.world.exists(fighter));
    CHECK(play.world.alive(play.actor_of(0, "fighter")));
}

TEST_CASE("arena: eight seats fight, and a leaver's fighter goes") {
    GameHarness play{arena_game(), 9};
    CHECK(play.raised("spawn").size() == 8);
    const ActorId fighter = play.actor_of(3, "fighter");
    play.step({.leaves = {{3}, {8}}});
    CHECK(play.world.report().removed == std::vector{fighter});
}

}  // namespace bitstep::testing
