#include "modules/helpers.hpp"

namespace bitstep::test {

TEST_CASE("a game in plain C spawns, moves and raises events") {
    World world = value_of(World::create(*guest_game("tiny"), {}));
    REQUIRE(error_of(world.step({.joins = {{2}}})).empty());
    const Input input = world.game().bot(world, 2);
    CHECK((input == Input{.seat = 2, .buttons = 3, .axes = {1}}));
    for (int tick = 0; tick < 3; ++tick) REQUIRE(world.step({.inputs = {input}}).ok());

    const Actor ball = world.actor(world.find("ball")).value();
    CHECK((ball.position == Vec3{6, 0, 2}));
    CHECK((ball.position2d == Point{0, 7}));
    CHECK((ball.colliders == std::vector{Collider{.shape = Sphere{1}, .channel = "ball"}}));
    CHECK((world.report().events == std::vector<Event>{GameEvent{"counted", {{"count", 1}}}}));
}

TEST_CASE("a module keeps nothing from one hook to the next") {
    World world = value_of(World::create(*guest_game("tiny"), {}));
    for (int tick = 0; tick < 3; ++tick) REQUIRE(world.step().ok());
    CHECK((world.vars() == Values{{"ticks_counted", 1}}));
}

TEST_CASE("the budget is for a whole tick, and all of it may be used") {
    const auto game = guest_game("tiny");
    const Frame frame{.joins = {{0}, {1}, {2}}};
    World measured = value_of(World::create(*game, {}));
    REQUIRE(measured.step(frame).ok());
    const auto needed = static_cast<std::uint32_t>(fuel_used(measured));

    World enough = value_of(World::create(*game, {.max_fuel = needed}));
    CHECK(enough.step(frame).ok());
    CHECK(enough.step().ok());
    const World short_by_one = value_of(World::create(*game, {.max_fuel = needed - 1}));
    World restored = value_of(load_snapshot(save_snapshot(short_by_one), {game.get()}));
    check_mentions(error_of(restored.step(frame)),
                   {"tick_mode trapped", std::to_string(needed - 1)});
}

TEST_CASE("a budget is in the hash, and has a range") {
    const auto game = guest_game("tiny");
    const auto create = [&](std::uint32_t fuel) {
        return World::create(*game, {.max_fuel = fuel});
    };
    CHECK(create(max_fuel_default)->hash() != create(fuel_max)->hash());
    CHECK(create(0).error().place == "/max_fuel");
    CHECK(create(fuel_max + 1).error().place == "/max_fuel");
}

}  // namespace bitstep::test
