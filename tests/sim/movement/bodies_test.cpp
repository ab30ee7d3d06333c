#include "bitstep/limits.hpp"
#include "playground.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

TEST_CASE("the fastest fall stops on a floor one pixel thick") {
    World world = playground();
    add(world, {0, 30'000, 16, 1});
    const ActorId body = add_body(world, {0, 0, 8, 8}, {.vy = body_speed_max});
    step(world);
    CHECK(is_at(world, body, 0, 29'992));
    CHECK(world.body(body) == Body{.on_ground = true});
}

TEST_CASE("a push of less than a pixel finds the wall and the ground stays steady") {
    World world = playground({"..#", "###"});
    const ActorId body = add_body(world, {24, 8, 8, 8}, {.vx = 0.25_fx, .gravity = 0.01_fx});
    step(world);
    CHECK(world.body(body)->hit_wall);
    for (int tick = 0; tick < 5; ++tick) {
        step(world);
        CHECK(world.body(body) == Body{.gravity = 0.01_fx, .on_ground = true});
    }
}

TEST_CASE("a body jumps through a one-way cell and lands on it") {
    World world = playground({".", ".", "-", "."});
    const ActorId body = add_body(world, {0, 56, 8, 8}, {.vy = -10, .gravity = 1});
    step(world, 30);
    CHECK(is_at(world, body, 0, 24));
    CHECK(world.body(body)->on_ground);
}

TEST_CASE("a changed cell counts at once, and not in a copy made before") {
    World world = playground({".", ".", "."});
    const ActorId body = add_body(world, {0, 0, 8, 8}, {.vy = 100});
    World copy = world;
    world.set_cell(0, 1, U'#');
    step(world);
    step(copy);
    CHECK(is_at(world, body, 0, 8));
    CHECK(is_at(copy, body, 0, 40));
    CHECK(copy.cell(0, 1) == U'.');
}

TEST_CASE("gravity saturates") {
    World world = playground();
    const ActorId down = add_body(world, {0, 0, 1, 1}, {.gravity = body_speed_max});
    const ActorId up = add_body(world, {5, 0, 1, 1}, {.gravity = -body_speed_max});
    step(world, 3);
    CHECK(world.body(down)->vy == body_speed_max);
    CHECK(world.body(up)->vy == -body_speed_max);
}

TEST_CASE("a body stays at the end of the range and keeps its velocity") {
    const int speed = GENERATE(3, 30'000);
    World world = playground();
    const Body moving{.vx = speed, .vy = -speed};
    const ActorId body = add_body(world, {pixel_max - 4, 4 - pixel_max, pixel_max, pixel_max},
                                  moving, {.offx = pixel_max, .offy = -pixel_max});
    step(world, 3);
    CHECK(is_at(world, body, pixel_max, -pixel_max));
    CHECK(world.body(body) == moving);
}

TEST_CASE("a body with no collider passes through everything") {
    World world = playground({"#"});
    const ActorId trigger = add_trigger(world, {0, 0, 100, 100});
    const ActorId ghost = world.spawn({.body = BodyPatch{.vy = 50}});
    step(world);
    CHECK(is_at(world, ghost, 0, 50));
    CHECK_FALSE(world.body(ghost)->on_ground);
    CHECK(world.occupants(trigger).empty());
}

TEST_CASE("a body far outside the map, or larger than it, is stuck in the wall around it") {
    World world = playground({"..", ".."}, 1);
    const Rect rect =
        GENERATE(Rect{-pixel_max, pixel_max, 4, 4}, Rect{-9, -9, pixel_max, pixel_max});
    const ActorId body = add_body(world, rect, {.vx = 30'000, .vy = -30'000});
    step(world);
    CHECK(is_at(world, body, rect.x, rect.y));
    CHECK(world.body(body) == Body{.on_ground = true, .hit_wall = true, .hit_ceiling = true});
}

TEST_CASE("the widest floor holds a body at either end") {
    World world = playground();
    add(world, {-pixel_max / 2, 100, pixel_max, pixel_max});
    const ActorId on = add_body(world, {pixel_max / 2 - 1, 0, 8, 8}, {.vy = 200});
    const ActorId off = add_body(world, {-pixel_max / 2 - 8, 0, 8, 8}, {.vy = 200});
    step(world);
    CHECK(world.position2d(on)->y == 92);
    CHECK(world.position2d(off)->y == 200);
}

TEST_CASE("a lift at top speed carries a stack until a beam sweeps its top off") {
    World world = playground();
    const ActorId lift = add_lift(world, {0, 100, 32, 4}, {.vx = 32'767});
    const ActorId lower = add_body(world, {8, 92, 8, 8}, {});
    const ActorId upper = add_body(world, {8, 84, 8, 8}, {});
    add(world, {20'000, 0, 1, 90});
    const ActorId gate = add_trigger(world, {25'000, 92, 1, 1});
    step(world);
    CHECK(is_at(world, lift, 32'767, 100));
    CHECK(is_at(world, lower, 32'775, 92));
    CHECK(is_at(world, upper, 19'992, 84));
    CHECK(world.collider2d(gate)->hit == lower);
}

TEST_CASE("a rising lift picks up what it meets and leaves it under a ceiling") {
    World world = playground();
    const ActorId lift = add_lift(world, {0, 20'000, 32, 4}, {.vy = -30'000});
    const ActorId rider = add_body(world, {8, 9000, 8, 8}, {});
    add_body(world, {0, 0, 32, 4}, {});
    add(world, {0, -50, 32, 4}, {.layer = 1, .mask = 1});
    world.change(lift, {.collider2d = Collider2dPatch{.layer = 2}});
    step(world);
    CHECK(is_at(world, lift, 0, -10'000));
    CHECK(is_at(world, rider, 8, -42));
}

TEST_CASE("a rider stops at the end of the range while its lift goes on") {
    World world = playground();
    const ActorId lift = add_lift(world, {pixel_max - 500, 8, 500, 4}, {.vx = 300});
    const ActorId rider = add_body(world, {pixel_max - 100, 0, 8, 8}, {});
    step(world);
    CHECK(is_at(world, lift, pixel_max - 200, 8));
    CHECK(is_at(world, rider, pixel_max, 0));
}

}  // namespace bitstep::test
