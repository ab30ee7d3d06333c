#include "playground.hpp"

namespace bitstep::test {
namespace {

ActorId add_dropping(World& world, const Rect& rect, Fixed gravity = 0.25_fx) {
    return add_body(world, rect, {.gravity = gravity, .max_fall = 40, .drop = true});
}

}  // namespace

TEST_CASE("drop stays set until the body's feet are below the surface") {
    World world = playground({".", "-", "."});
    const ActorId body = add_dropping(world, {0, 8, 8, 8});
    step(world, 2);
    CHECK(is_at(world, body, 0, 8));
    CHECK((world.body(body)->drop && !world.body(body)->on_ground));
    step(world);
    CHECK(is_at(world, body, 0, 9));
    CHECK_FALSE(world.body(body)->drop);
}

TEST_CASE("a body drops through one of several stacked surfaces, however fast it falls") {
    World cells = playground({".", "-", "-", "-"}, 1);
    World colliders = playground();
    for (int y = 1; y <= 3; ++y) add(colliders, {0, y, 1, 1}, {.one_way = true});
    for (World* world : {&cells, &colliders}) {
        const ActorId body = add_dropping(*world, {0, 0, 1, 1}, 40);
        step(*world, 3);
        CHECK(is_at(*world, body, 0, 1));
        CHECK(world->body(body)->on_ground);
    }
}

TEST_CASE("a body drops through a lift at any speed of the lift, which does not catch it again") {
    const Fixed vy = GENERATE(Fixed{-50}, -0.25_fx, 0.25_fx, Fixed{1}, 2.5_fx, Fixed{39});
    const bool kinematic = GENERATE(false, true);
    World world = playground();
    const ActorId lift =
        add_lift(world, {0, 8, 32, 4}, {.vx = 1, .vy = vy, .kinematic = kinematic});
    const ActorId body = add_dropping(world, {8, 0, 8, 8});
    for (int tick = 0; tick < 3 && world.body(body)->drop; ++tick) step(world);
    CHECK_FALSE(world.body(body)->drop);
    for (int tick = 0; tick < 20; ++tick) {
        REQUIRE(world.position2d(body)->y + 8 > world.position2d(lift)->y);
        step(world);
    }
    CHECK(world.body(body)->vy > 4);
}

TEST_CASE("a drop waits while the lift sinks faster than the body can fall") {
    World world = playground({".", ".", "."}, 100);
    add_lift(world, {0, 8, 32, 4}, {.vy = 50});
    const ActorId body = add_dropping(world, {8, 0, 8, 8});
    step(world, 5);
    CHECK((is_at(world, body, 8, 250) && world.body(body)->drop));
    step(world, 10);
    CHECK((is_at(world, body, 8, 292) && !world.body(body)->drop));
}

TEST_CASE("a dropping body stays on the next surface that a sinking lift brings it to") {
    World world = playground();
    add_lift(world, {0, 8, 32, 4}, {.vy = 10});
    add(world, {0, 12, 32, 4}, {.one_way = true});
    const ActorId body = add_dropping(world, {8, 0, 8, 8});
    step(world, 10);
    CHECK(is_at(world, body, 8, 4));
}

TEST_CASE("a dropping body is picked up by another lift that rises to its feet") {
    World world = playground();
    add(world, {0, 8, 32, 4}, {.one_way = true});
    add_lift(world, {0, 10, 32, 4}, {.vy = -5});
    const ActorId body = add_dropping(world, {8, 0, 8, 8});
    step(world, 2);
    CHECK(is_at(world, body, 8, -8));
}

TEST_CASE("drop is cleared, and does nothing, on a wall or in the air") {
    World world = playground({"..", "#-", ".."});
    const ActorId standing = add_dropping(world, {0, 8, 8, 8}, 9);
    const ActorId falling = add_dropping(world, {16, 4, 8, 8}, 9);
    step(world);
    CHECK((is_at(world, standing, 0, 8) && is_at(world, falling, 16, 8)));
    CHECK_FALSE((world.body(standing)->drop || world.body(falling)->drop));
}

}  // namespace bitstep::test
