#include "games/harness.hpp"

namespace bitstep::testing {

TEST_CASE("platformer: each contact is raised once, when it starts") {
    GameHarness play{platformer_game(), 1};
    const ActorId runner = play.actor_of(0, "runner");
    play.wait(10);
    play.hold({.axes = {-1}}, 30);
    CHECK(play.raised("CollisionResolved") ==
          std::vector<Values>{{{"actor", runner}, {"side", "ground"}},
                              {{"actor", runner}, {"side", "wall"}}});
}

TEST_CASE("platformer: a runner jumps up through a one-way platform and stands on it") {
    GameHarness play{platformer_game(), 1};
    const ActorId runner = play.actor_of(0, "runner");
    play.world.set_position2d(runner, {60, 162});
    play.hold({.buttons = 1}, 3);
    play.hold({}, 60);
    CHECK(play.world.position2d(runner) == Point{60, 130});
}

TEST_CASE("platformer: a runner drops through one ledge and lands on the next") {
    GameHarness play{platformer_game(), 1};
    const ActorId runner = play.actor_of(0, "runner");
    play.world.set_position2d(runner, {60, 98});
    play.hold({.axes = {0, 1}}, 1);
    play.hold({}, 60);
    CHECK(play.world.position2d(runner) == Point{60, 130});
}

TEST_CASE("platformer: a runner that is squashed or falls into the pit starts again") {
    const auto [place, cause] =
        GENERATE(std::pair{Point{202, 162}, "squashed"}, std::pair{Point{292, 170}, "fell"});
    GameHarness play{platformer_game(), 1};
    const ActorId runner = play.actor_of(0, "runner");
    play.world.set_position2d(runner, place);
    play.wait(80);
    CHECK(play.raised("Respawned") == std::vector<Values>{{{"actor", runner}, {"cause", cause}}});
    CHECK(play.world.position2d(runner) == Point{24, 162});
}

TEST_CASE("platformer: the ferry carries a runner over the pit and back") {
    GameHarness play{platformer_game(), 1};
    const ActorId runner = play.actor_of(0, "runner");
    play.world.set_position2d(runner, {260, 162});
    play.wait(47);
    CHECK(play.world.position2d(runner) == Point{284, 162});
    play.wait(48);
    CHECK(play.world.position2d(runner) == Point{260, 162});
}

TEST_CASE("platformer: the lift carries a runner up and comes back") {
    GameHarness play{platformer_game(), 1};
    const ActorId runner = play.actor_of(0, "runner");
    const ActorId lift = play.world.find("lift");
    play.world.set_position2d(runner, {330, 150});
    play.wait(200);
    CHECK(play.world.position2d(lift)->y < 70);
    CHECK(play.world.position2d(runner)->y + 14 == play.world.position2d(lift)->y);
    play.wait(200);
    CHECK(play.world.position2d(runner)->y > 120);
}

TEST_CASE("platformer: coins count for everyone, and the last one wins the match") {
    GameHarness play{platformer_game(), 2};
    Seat seat = 0;
    for (const ActorId coin : play.world.actors()) {
        if (play.world.kind(coin) != "coin") continue;
        CHECK_FALSE(play.world.result());
        const ActorId runner = play.actor_of(seat++ % 2, "runner");
        play.world.set_position2d(runner, *play.world.position2d(coin));
        play.step();
        CHECK(play.raised("TriggerEntered").back() == Values{{"trigger", coin}, {"actor", runner}});
    }
    CHECK(*play.world.result()->find("coins") == 9);
}

}  // namespace bitstep::testing
