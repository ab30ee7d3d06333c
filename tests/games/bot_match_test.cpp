#include "bitstep/replays/match.hpp"
#include "bitstep/replays/verify.hpp"
#include "games/harness.hpp"

namespace bitstep::testing {

TEST_CASE(
    "bots play each game to a win, and the match continues the same way when restored at any "
    "tick") {
    const Game& played = *GENERATE(&pong_game(), &arena_game(), &platformer_game());
    INFO(played.name().view());
    const Demo demo = *played.demo();
    MemoryFile replay;
    Match match = *Match::record(world_of(demo.scene), replay);

    while (!match.world().result()) {
        REQUIRE(match.world().tick() < 6000);
        Frame frame;
        for (Seat seat = 0; seat < demo.seats; ++seat) {
            if (match.world().tick() == 0) frame.joins.push_back({seat});
            frame.inputs.push_back(played.bot(match.world(), seat));
        }
        REQUIRE(match.step(frame));
    }
    REQUIRE(match.close());
    CAPTURE(match.world().tick());
    CHECK(match.world().tick() > 100);

    const Verification verified = verify(replay, stock_games(), {.sync_test = true});
    CHECK(verified.outcome() == Verification::Outcome::passed);
    CHECK(verified.ticks == match.world().tick());
}

}  // namespace bitstep::testing
