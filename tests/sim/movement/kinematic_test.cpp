#include "bitstep/limits.hpp"
#include "playground.hpp"

namespace bitstep::test {
namespace {

bool is_squashed(const World& world, ActorId id) {
    return world.body(id)->squashed;
}

}  // namespace

TEST_CASE("a kinematic body passes through cells, solids, platforms and the map's edge") {
    World world = playground({".#.."});
    add(world, {40, 0, 4, 16});
    const ActorId other = add_kinematic(world, {48, 0, 4, 16}, 0, 0);
    const ActorId lift = add_lift(world, {56, 4, 4, 4}, {});
    const ActorId platform = add_kinematic(world, {0, 0, 8, 16}, 20, 0);
    step(world, 5);
    CHECK(is_at(world, platform, 100, 0));
    CHECK(world.body(platform) == Body{.vx = 20, .kinematic = true});
    CHECK(is_at(world, other, 48, 0));
    CHECK(is_at(world, lift, 56, 4));
}

TEST_CASE("a kinematic body at top speed pushes a chain of bodies through a trigger") {
    World world = playground();
    const ActorId far = add_body(world, {9000, 0, 8, 8}, {});
    const ActorId near = add_body(world, {100, 4, 8, 8}, {});
    const ActorId trigger = add_trigger(world, {20'000, 0, 1, 1});
    add_kinematic(world, {-16, 8, 16, 16}, 30'000, 0);
    step(world);
    CHECK(is_at(world, near, 30'000, 4));
    CHECK(is_at(world, far, 30'008, 0));
    CHECK(world.collider2d(trigger)->hit == far);
    CHECK(world.body(near) == Body{});
}

TEST_CASE("a diagonal kinematic body carries a stack of riders") {
    const Fixed vy = GENERATE(Fixed{-7}, Fixed{7});
    World world = playground();
    const ActorId top = add_body(world, {4, -16, 8, 8}, {.gravity = 0.25_fx});
    const ActorId rider = add_body(world, {2, -8, 8, 8}, {.gravity = 0.25_fx});
    const ActorId platform = add_kinematic(world, {0, 0, 16, 4}, 2.5_fx, vy);
    step(world, 10);
    const Point at = *world.position2d(platform);
    CHECK(at.x == 25);
    CHECK(is_at(world, rider, 27, at.y - 8));
    CHECK(is_at(world, top, 29, at.y - 16));
    CHECK(world.body(rider)->on_ground);
}

TEST_CASE("a chain against a wall is squashed, and a body beside the chain is not moved") {
    World world = playground();
    const ActorId platform = add_kinematic(world, {-8, 0, 8, 4}, 2, 0);
    const ActorId first = add_body(world, {0, 0, 8, 16}, {});
    const ActorId second = add_body(world, {8, 0, 8, 4}, {});
    const ActorId beside = add_body(world, {8, 8, 8, 4}, {});
    add(world, {18, 0, 8, 4});
    step(world);
    CHECK_FALSE(is_squashed(world, first));
    step(world);
    CHECK((is_squashed(world, first) && is_squashed(world, second)));
    CHECK((is_at(world, first, 2, 0) && is_at(world, second, 10, 0)));
    CHECK((is_at(world, beside, 10, 8) && !is_squashed(world, beside)));

    world.change(platform, {.body = BodyPatch{.vx = -2}});
    step(world);
    CHECK_FALSE((is_squashed(world, first) || is_squashed(world, second)));
}

TEST_CASE("a ceiling squashes the rider of a solid platform, but not of a one-way one") {
    const bool one_way = GENERATE(false, true);
    World world = playground({"#", ".", "."});
    const ActorId rider = add_body(world, {0, 20, 8, 8}, {.gravity = 0.25_fx});
    add_kinematic(world, {0, 28, 16, 4}, 0, -5, {.one_way = one_way});
    step(world);
    CHECK(is_at(world, rider, 0, 16));
    CHECK(is_squashed(world, rider) == !one_way);
}

TEST_CASE("a wall scrapes a rider off a kinematic body without squashing it") {
    World world = playground();
    const ActorId rider = add_body(world, {0, -8, 8, 8}, {});
    add(world, {10, -8, 8, 8});
    add_kinematic(world, {0, 0, 16, 4}, 5, 0);
    step(world);
    CHECK((is_at(world, rider, 2, -8) && !is_squashed(world, rider)));
}

TEST_CASE("a kinematic body ignores the bodies that its filter excludes") {
    World world = playground();
    const ActorId ahead = add_body(world, {20, 0, 4, 4}, {}, {.layer = 2});
    const ActorId above = add_body(world, {0, -4, 4, 4}, {}, {.layer = 2});
    add_kinematic(world, {0, 0, 16, 4}, 30, 0, {.mask = 1});
    step(world);
    CHECK((is_at(world, ahead, 20, 0) && is_at(world, above, 0, -4)));
}

TEST_CASE("a body that is pushed to the end of the range of positions is squashed") {
    World world = playground();
    const ActorId body = add_body(world, {pixel_max - 3, 0, 8, 8}, {});
    add_kinematic(world, {pixel_max - 20, 0, 16, 8}, 10, 0);
    step(world);
    CHECK((is_at(world, body, pixel_max, 0) && is_squashed(world, body)));
}

TEST_CASE("a body that becomes kinematic pushes from the next step") {
    World world = playground();
    const ActorId pusher = add_body(world, {0, 0, 8, 8}, {});
    const ActorId pushed = add_body(world, {8, 0, 8, 8}, {});
    step(world);
    world.change(pusher, {.body = BodyPatch{.vx = 3, .kinematic = true}});
    step(world);
    CHECK(is_at(world, pushed, 11, 0));
}

}  // namespace bitstep::test
