// The limits on the memory and work that a small scene or frame can demand.
#include "sim/world/scripted.hpp"

namespace bitstep::testing {
namespace {

/// A 256th of each limit on bytes. Copies of the text share its memory.
Text mebibyte_of_text() {
    return std::string(std::size_t{1} << 20, 'n');
}

}  // namespace

TEST_CASE("a scene whose templates multiply past a limit is refused before it is built") {
    const Scripted game;
    const auto refusal_of = [&game](const ActorPatch& each, std::size_t count) {
        const Scene scene{.templates = {{"k", each}},
                          .actors = std::vector(count, ActorPatch{.kind = "k"})};
        return World::create(game, scene).error().text();
    };
    CHECK(refusal_of({.colliders = std::vector(2000, Collider{.shape = Sphere{1}})}, 2001) ==
          "/actors/2000: more than the limit of 4000000 colliders");
    CHECK(refusal_of({.name = std::string(name_bytes_max / 256 - 1, 'n')}, 257) ==
          "/actors/256: more than the limit of 268435456 bytes of names, kinds and channels");
    CHECK(refusal_of({.vars = {game.motto.with(mebibyte_of_text())}}, 257) ==
          "/actors/256: more than the limit of 268435456 bytes in actors' variables");
    CHECK(refusal_of({.vars = {game.tags.with({mebibyte_of_text(), mebibyte_of_text()})}}, 129) ==
          "/actors/128: more than the limit of 268435456 bytes in actors' variables");
    CHECK(refusal_of({.vars = {game.marks.with(std::vector<Fixed>(4000))}}, 4001) ==
          "/actors/4000: more than the limit of 16000000 list items in actors' variables");
    CHECK(refusal_of({.occupants = std::vector{ActorId{1}}}, 1) ==
          "/templates/k/occupants: a template has no occupants");
}

TEST_CASE("the limit on names counts what the actors hold now") {
    Scripted game;
    const Text part = mebibyte_of_text();
    World world = game.start({.actors = std::vector(256, ActorPatch{.name = part})});
    const Collider collider{.shape = Sphere{1}};
    const auto fits = [&world](const std::function<void(World&)>& add) {
        World copy = world;
        add(copy);
        return copy.fault().empty();
    };
    const auto add_collider = [&collider](World& w) { w.set_collider(ActorId{2}, 0, collider); };
    const auto add_actor = [&part](World& w) { w.spawn({.kind = part}); };
    CHECK_FALSE(fits(add_collider));
    CHECK_FALSE(fits(add_actor));

    world.destroy(ActorId{1});
    REQUIRE(world.step());
    CHECK(fits(add_actor));
    world.set_collider(ActorId{2}, 0, {.shape = Sphere{1}, .name = part, .channel = ""});
    CHECK_FALSE(fits(add_actor));
    CHECK(fits(add_collider));
    world.change(ActorId{2}, {.colliders = std::vector<Collider>{}});
    CHECK(fits(add_actor));
}

TEST_CASE("the limit on variables counts what the actors hold now") {
    Scripted game;
    const Text part = mebibyte_of_text();
    World world = game.start({.actors = std::vector(256, ActorPatch{.vars = {{"motto", part}}})});
    const ActorId id{1};
    const auto has_room_for = [&](const Text& text) {
        World copy = world;
        copy.set(ActorId{9}, game.tags, {text});
        return copy.fault().empty();
    };
    CHECK(has_room_for(""));
    CHECK_FALSE(has_room_for("n"));

    SECTION("a variable is unset") {
        world.unset(id, game.motto);
    }
    SECTION("a command unsets it") {
        REQUIRE(world.step(commanding(command::Set{{.id = id, .vars = {{"motto", {}}}}})));
    }
    SECTION("its actor leaves") {
        REQUIRE(world.step(commanding(command::Destroy{id})));
    }
    SECTION("one change counts as a whole, whichever variable comes first") {
        world.change(id, {.vars = {{"motto", {}}, game.tags.with({part})}});
        world.change(id, {.vars = {{"motto", part}, {"tags", {}}}});
        CHECK_FALSE(has_room_for("n"));
        world.set(id, game.motto, "");
    }
    CHECK(has_room_for(part));
    CHECK_FALSE(has_room_for(part.str() + "n"));
}

TEST_CASE("a restored world counts the variables that it was saved with") {
    const Scripted game;
    const Text part = mebibyte_of_text();
    World world = game.restored(game.start({.actors = {{.vars = {{"motto", part}}}}}));
    world.set(ActorId{1}, game.tags, std::vector(255, part));
    CHECK(world.fault().empty());
    world.spawn({.vars = {{"motto", "n"}}});
    CHECK(world.fault() == "more than the limit of 268435456 bytes in actors' variables");
}

TEST_CASE("template fields that an actor replaces do not count toward the limits") {
    const Scripted game;
    const World world = game.start(
        {.templates = {{"k",
                        {.name = mebibyte_of_text(), .vars = {{"motto", mebibyte_of_text()}}}}},
         .actors = std::vector(257, ActorPatch{.name = "", .kind = "k", .vars = {{"motto", {}}}})});
    CHECK(world.actor(ActorId{257}) == Actor{.id = ActorId{257}, .kind = "k"});
}

TEST_CASE("the work of one tick's commands is limited, even if the world keeps none of it") {
    const Scripted game;
    const ActorPatch large{.colliders = {{{.shape = Sphere{1}, .name = mebibyte_of_text()}}}};
    World world = game.start({.templates = {{"k", large}}, .actors = {{.kind = "k"}}});
    const Command command = GENERATE(Command{command::Spawn{{.id = ActorId{1}, .kind = "k"}}},
                                     Command{command::Set{{.id = ActorId{1}, .scale = Vec3{}}}});

    CHECK(world.step({.commands = std::vector(255, command)}));
    CHECK(world.step({.commands = std::vector(255, command)}));
    CHECK(
        world.step({.commands = std::vector<Command>(
                        300, command::Set{{.id = ActorId{1}, .name = "other changes are free"}})}));
    CHECK_FALSE(world.step({.commands = std::vector(256, command)}));
    CHECK(world.fault() ==
          "one tick's commands spawn or scale more than the limit of 268435456 bytes of names, "
          "kinds and channels");
}

TEST_CASE("the bytes of channel names in a tick's pairs are limited") {
    const Scripted game;
    const auto fault_with = [&game](std::size_t pairs) {
        ActorPatch crowd = ball_at(0, Response::block, "");
        crowd.colliders->resize(pairs, crowd.colliders->front());
        World world = game.start({.actors = {crowd, ball_at(0, Response::block)}});
        world.set_collider(ActorId{2}, 0, {.shape = Sphere{1}, .channel = mebibyte_of_text()});
        (void)world.step();
        return world.fault();
    };
    CHECK(fault_with(256).empty());
    CHECK(fault_with(257) ==
          "more than the limit of 268435456 bytes of channels in one tick's pairs");
}

}  // namespace bitstep::testing
