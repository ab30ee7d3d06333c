#include <string>

#include "support/catch.hpp"
#include "worlds.hpp"

namespace bitstep::test {
namespace {

Collider ball_on_channel(std::size_t number) {
    return ball("channel " + std::to_string(number));
}

/// One actor a channel, none touching another.
World world_with_channels(std::size_t count) {
    World world = empty_world();
    for (std::size_t i = 0; i < count; ++i) spawn_at(world, {i * 3, 0, 0}, ball_on_channel(i));
    return world;
}

}  // namespace

TEST_CASE("a collider reads back as it was given") {
    World world = empty_world();
    const Collider given{.shape = Capsule{2, 0},
                         .offset = {1, -2, 3},
                         .rotation = Quat::from_axis_angle({1, 2, 3}, 1),
                         .enabled = false,
                         .name = "a name too long to be stored in place",
                         .channel = "player",
                         .responses = {{"*", Response::ignore}, {"unused", Response::overlap}}};
    const ActorId id =
        world.spawn({.scale = Vec3{3, 3, 3}, .colliders = std::vector{ball(), given}});
    CHECK((world.collider(id, 0) == ball()));
    CHECK((world.collider(id, 1) == given));
}

TEST_CASE("scale acts on sizes by its absolute value, and on offsets with its sign") {
    World world = empty_world();
    const ActorId id = world.spawn(
        {.position = Vec3{10, 0, 0},
         .scale = Vec3{-3, 1, 2},
         .colliders = std::vector<Collider>{{.shape = Box{{1, 2, 3}}, .offset = {1, 1, 1}},
                                            {.shape = Sphere{2}},
                                            {.shape = Capsule{1, 2}}}});
    CHECK((world.placed(id, 0) == PlacedShape{Box{{3, 2, 6}}, {7, 1, 2}}));
    CHECK((world.placed(id, 1) == PlacedShape{Sphere{6}, {10, 0, 0}}));
    CHECK((world.placed(id, 2) == PlacedShape{Capsule{3, 6}, {10, 0, 0}}));
}

TEST_CASE("scaled sizes and offsets saturate") {
    World world = empty_world();
    const ActorId id = spawn_at(world, {}, {.shape = Capsule{1, 1}, .offset = {1, -1, 0}});
    world.set_scale(id, {100'000, 100'000, 1});
    CHECK((world.placed(id, 0) ==
           PlacedShape{Capsule{size_max, size_max}, {offset_max, -offset_max, 0}}));
    world.set_scale(id, {});
    CHECK((world.placed(id, 0) == PlacedShape{Capsule{size_min, 0}}));
}

TEST_CASE("the limit on channels counts those in use") {
    World world = world_with_channels(channels_max);
    const Collider newcomer = ball("one more");
    REQUIRE(world.step().ok());

    SECTION("one more faults the world, even if it is disabled") {
        Collider disabled = newcomer;
        disabled.enabled = false;
        world.set_collider(ActorId{1}, 1, disabled);
        CHECK_FALSE(world.fault().empty());
        CHECK(world.collider_count(ActorId{1}) == 1);
    }
    SECTION("a channel's last collider can move to a new one") {
        world.set_collider(ActorId{1}, 0, newcomer);
        world.change(ActorId{2}, {.colliders = std::vector{ball("another"), newcomer}});
        CHECK(world.fault().empty());
    }
    SECTION("a refused list changes nothing") {
        world.change(ActorId{1}, {.colliders = std::vector{newcomer, ball("another")}});
        CHECK_FALSE(world.fault().empty());
        CHECK((world.collider(ActorId{1}, 0) == ball_on_channel(0)));
    }
    SECTION("a destroyed actor holds its channel until it leaves") {
        world.destroy(ActorId{1});
        World early = world;
        spawn_at(early, {}, newcomer);
        CHECK_FALSE(early.fault().empty());
        REQUIRE(world.step().ok());
        spawn_at(world, {}, newcomer);
        CHECK(world.fault().empty());
    }
}

TEST_CASE("responses follow names while channels come and go") {
    World world = world_with_channels(channels_max - 2);
    const Vec3 aside{0, 50, 0};
    const Collider picky{
        .shape = Sphere{1}, .channel = "picky", .responses = {{"visitor 1", Response::block}}};
    spawn_at(world, aside, picky);
    const ActorId visitor = spawn_at(world, aside, {.shape = Sphere{1}});
    for (int round = 0; round < 6; ++round) {
        const Text channel = "visitor " + std::to_string(round % 3);
        world.set_collider(visitor, 0, {.shape = Sphere{1}, .channel = channel});
        REQUIRE(world.step().ok());
        CHECK(world.report().events.size() == (round % 3 == 1 ? 1U : 0U));
        CHECK(world.query_shape({Sphere{1}, aside}, {.channel = "visitor 1"}).size() == 1);
    }
}

}  // namespace bitstep::test
