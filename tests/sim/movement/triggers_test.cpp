#include <cstdint>
#include <vector>

#include "bitstep/limits.hpp"
#include "playground.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

enum class Edges : std::uint8_t { none, entered, exited, both };

bool reports(const World& world, ActorId trigger, ActorId hit, Edges edges) {
    const Collider2d collider = *world.collider2d(trigger);
    return collider.hit == hit &&
           collider.entered == (edges == Edges::entered || edges == Edges::both) &&
           collider.exited == (edges == Edges::exited || edges == Edges::both);
}

}  // namespace

TEST_CASE("a fast body and a thin trigger cannot skip each other") {
    World world = playground();
    const ActorId trigger = add_trigger(world, {0, 0, 1, 8});
    const ActorId solid = add(world, {5000, 0, 1, 8});
    SECTION("the body moves") {
        world.set_body(solid, {.vx = -30'000});
    }
    SECTION("the trigger moves") {
        world.set_body(trigger, {.vx = 30'000});
    }
    step(world);
    CHECK(reports(world, trigger, solid, Edges::both));
    step(world);
    CHECK(reports(world, trigger, ActorId::none, Edges::none));
}

TEST_CASE("a teleport touches nothing on its way") {
    World world = playground();
    const ActorId trigger = add_trigger(world, {50, 0, 8, 8});
    const ActorId solid = add(world, {0, 0, 8, 8});
    step(world);
    world.set_position2d(solid, {50, 0});
    world.set_position2d(solid, {100, 0});
    step(world);
    CHECK(reports(world, trigger, ActorId::none, Edges::none));
}

TEST_CASE("every way of leaving a trigger sets exited") {
    World world = playground();
    const ActorId trigger =
        add_trigger(world, {-pixel_max / 2, -pixel_max / 2, pixel_max, pixel_max});
    const ActorId solid = add(world, {0, 0, 8, 8}, {.layer = 1});
    step(world);
    CHECK(reports(world, trigger, solid, Edges::entered));
    step(world);
    CHECK(reports(world, trigger, solid, Edges::none));
    CHECK(world.occupants(trigger) == std::vector{solid});

    SECTION("destroyed") {
        world.destroy(solid);
    }
    SECTION("teleported") {
        world.set_position2d(solid, {pixel_max, 0});
    }
    SECTION("without its collider") {
        world.change(solid, {.collider2d = Removed{}});
    }
    SECTION("as a trigger") {
        world.change(solid, {.collider2d = Collider2dPatch{.is_trigger = true}});
    }
    SECTION("masked out") {
        world.change(trigger, {.collider2d = Collider2dPatch{.mask = 2}});
    }
    step(world);
    CHECK(reports(world, trigger, ActorId::none, Edges::exited));
    CHECK(world.occupants(trigger).empty());
}

TEST_CASE(
    "a trigger's hit is the collider that entered for one tick, and then the lowest occupant") {
    World world = playground();
    const ActorId trigger = add_trigger(world, {0, 0, 100, 100});
    const ActorId first = add(world, {0, 0, 8, 8});
    step(world);
    const ActorId second = add(world, {20, 0, 8, 8});
    step(world);
    CHECK(reports(world, trigger, second, Edges::entered));
    step(world);
    CHECK(reports(world, trigger, first, Edges::none));
}

TEST_CASE("a trigger that stops being one forgets its occupants") {
    World world = playground();
    const ActorId trigger = add_trigger(world, {0, 0, 100, 100});
    const ActorId solid = add(world, {0, 0, 8, 8});
    step(world);
    world.change(trigger, {.collider2d = Collider2dPatch{.is_trigger = false}});
    CHECK(world.occupants(trigger).empty());
    step(world);
    CHECK(reports(world, trigger, ActorId::none, Edges::none));
    world.change(trigger, {.collider2d = Collider2dPatch{.is_trigger = true}});
    step(world);
    CHECK(reports(world, trigger, solid, Edges::entered));
}

TEST_CASE(
    "outputs that are set last until the next step, and occupants that are set count as previous") {
    World world = playground();
    const ActorId solid = add(world, {0, 0, 8, 8});
    const ActorId stranger{99};
    const ActorId trigger =
        add(world, {0, 0, 8, 8}, {.is_trigger = true, .hit = stranger, .entered = true});
    world.change(trigger, {.occupants = std::vector{solid, stranger}});
    CHECK(reports(world, trigger, stranger, Edges::entered));
    step(world);
    CHECK(reports(world, trigger, solid, Edges::exited));
}

TEST_CASE("a step in which more than max_pairs touch faults, whether they stay or pass") {
    const std::uint32_t max_pairs = GENERATE(1U, 11U, 12U);
    World world = *World::create(game<IdleGame>(), {.game = "idle", .max_pairs = max_pairs});
    for (int i = 0; i < 3; ++i) add_trigger(world, {0, 0, 100, 100});
    for (int i = 0; i < 3; ++i) add(world, {0, 0, 8, 8});
    // Nine pairs stay from the first step, and three pass in the second.
    const ActorId runner = add(world, {-50, 50, 8, 8});
    CHECK(world.step().ok() == (max_pairs >= 9));
    world.set_body(runner, {.vx = 500});
    CHECK(world.step().ok() == (max_pairs >= 12));
}

}  // namespace bitstep::test
