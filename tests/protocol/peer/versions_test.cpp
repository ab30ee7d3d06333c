// A peer that holds several versions of a game.
#include "script.hpp"
#include "support/tally_game.hpp"

namespace bitstep::test {
namespace {

/// Connects a peer of `known`, and answers its `world_info` with these keys and the usual ones.
void connect_with(Script& script, const Games& known, ObjectBuilder versions) {
    script.peer = Peer{known, {.world = "w", .spectate = true}};
    script.open();
    script.answer("hello", {});
    script.answer("world_info",
                  versions.field("game", Text{"tally"}).field("tick", 0).field("tick_rate", 60));
    script.update();
}

}  // namespace

TEST_CASE("a peer uses the world's own version of the game and of the rules") {
    const Tally first;
    const Tally second{{.version = 2, .drifts_from = 1}};
    Script script{{}, first};
    script.world = *World::create(first, {.actors = {{}}, .rules = 1});
    const bool server_says_versions = GENERATE(true, false);
    connect_with(script, {&second, &first},
                 server_says_versions ? ObjectBuilder{}.field("game_version", 1).field("rules", 1)
                                      : ObjectBuilder{});
    script.answer("subscribe", ObjectBuilder{}.field("from_tick", 1));
    script.send_snapshot(save_snapshot(script.world));
    script.send_report(script.step({}));
    script.update();
    const World* const world = script.peer.confirmed();
    REQUIRE(world != nullptr);
    CHECK((&world->game() == &first && world->rules() == 1));
    CHECK((world->tick() == 1 && world->hash() == script.world.hash()));
}

TEST_CASE("a peer that lacks the world's version of the game or of the rules says which") {
    const Tally first;
    const Tally third{{.version = 3}};
    const auto problem_with = [&](int game_version, int rules) {
        Script script;
        connect_with(script, {&third, &first},
                     ObjectBuilder{}.field("game_version", game_version).field("rules", rules));
        CHECK(script.peer.status().reason == "wrong_game");
        return script.peer.status().problem;
    };
    CHECK(problem_with(2, 1) == "the server has version 2 of tally, and this peer 1, 3");
    CHECK(problem_with(1, 99).starts_with("the world has rules 99, which need a newer Bitstep"));
}

}  // namespace bitstep::test
