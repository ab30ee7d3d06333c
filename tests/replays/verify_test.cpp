#include "bitstep/replays/verify.hpp"

#include "helpers.hpp"
#include "support/catch.hpp"
#include "support/replay_parts.hpp"

namespace bitstep::test {
namespace {

Bytes faulted_replay(const Game& game) {
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file);
    while (match.step(tally_frame(match.world().tick() + 1))) continue;
    REQUIRE(match.close().ok());
    return file.bytes();
}

}  // namespace

TEST_CASE("one changed constant is found at its tick, and its field at the next keyframe") {
    const Tick tick = GENERATE(1, 14, 20, 25);
    const Verification found = verified(tally_replay(Tally{}, 25), Tally{{.drifts_from = tick}});
    REQUIRE(found.outcome() == Outcome::diverged);
    CHECK(found.ticks == tick - 1);
    CHECK(found.divergence->tick == tick);
    CHECK(found.divergence->kind == Divergence::Kind::state);

    const Tick keyframe = std::min<Tick>((tick + 9) / 10 * 10, 25);
    CHECK(found.divergence->compared_tick == keyframe);
    const Difference steps{ActorId{1}, "vars/steps", 2 * keyframe, 3 * keyframe - (tick - 1)};
    CHECK(found.divergence->differences == std::vector{steps});
}

TEST_CASE("a changed event is found though the state is the same") {
    const Verification found = verified(tally_replay(Tally{}, 25), Tally{{.misreports_at = 14}});
    REQUIRE(found.outcome() == Outcome::diverged);
    CHECK(found.divergence->tick == 14);
    CHECK(found.divergence->kind == Divergence::Kind::events);
    CHECK(found.divergence->differences.empty());
}

TEST_CASE("a wrong keyframe or closing report diverges though every tick agrees") {
    const Tally game;
    ReplayParts parts{tally_replay(game, 25)};
    SECTION("keyframe") {
        parts.nth('K', 2) = ReplayParts{tally_replay(Tally{{.drifts_from = 9}}, 25)}.nth('K', 2);
        const Divergence divergence = *verified(parts.sealed(), game).divergence;
        CHECK(divergence.kind == Divergence::Kind::keyframe);
        CHECK(divergence.tick == 10);
        CHECK(divergence.differences.at(0).field == "vars/steps");
    }
    SECTION("closing report") {
        parts.nth('E', 1).body[0] ^= std::byte{1};
        const Divergence divergence = *verified(parts.sealed(), game).divergence;
        CHECK(divergence.kind == Divergence::Kind::events);
        CHECK(divergence.tick == 25);
    }
}

TEST_CASE("a fault must come at the same tick as it was recorded") {
    const Tally faulty{{.faults_at = 6}};
    const Bytes replay = faulted_replay(faulty);
    CHECK(verified(replay, faulty).outcome() == Outcome::passed);
    for (const Tick tick : {Tick{4}, never}) {
        const Divergence divergence = *verified(replay, Tally{{.faults_at = tick}}).divergence;
        CHECK(divergence.kind == Divergence::Kind::fault);
        CHECK(divergence.tick == std::min<Tick>(tick, 6));
    }
}

TEST_CASE("a fault may be worded otherwise than it was recorded") {
    const Bytes replay = faulted_replay(Tally{{.faults_at = 6}});
    const Tally reworded{{.faults_at = 6, .fault = "the same quirk in other words"}};
    CHECK(verified(replay, reworded).outcome() == Outcome::passed);
}

TEST_CASE("a static counter passes a plain verification and fails the sync test") {
    const Tally game{{.leaks_from = 12}};
    Tally::reset_leak();
    const Bytes replay = tally_replay(game, 25);
    Tally::reset_leak();
    CHECK(verified(replay, game).outcome() == Outcome::passed);

    Tally::reset_leak();
    const Divergence divergence = *verified(replay, game, {.sync_test = true}).divergence;
    CHECK(divergence.kind == Divergence::Kind::hidden_state);
    CHECK(divergence.tick == 12);
    CHECK(divergence.differences.at(0).field == "vars/steps");

    const Tally honest;
    CHECK(verified(tally_replay(honest, 25), honest, {.sync_test = true}).outcome() ==
          Outcome::passed);
}

TEST_CASE("recording again gives what the changed game would have recorded") {
    const Tally changed{{.version = 2, .drifts_from = 3}};
    MemoryFile again;
    SECTION("a whole match") {
        REQUIRE(record_again(MemoryFile{tally_replay(Tally{}, 25)}, {&changed}, again).ok());
        CHECK(again.bytes() == tally_replay(changed, 25, 600));
    }
    SECTION("a fault that is mended") {
        const MemoryFile old{faulted_replay(Tally{{.faults_at = 6}})};
        REQUIRE(record_again(old, {&changed}, again).ok());
        CHECK(again.bytes() == tally_replay(changed, 6, 600));
    }
}

TEST_CASE("recording again refuses to lose the frames after a new fault") {
    const Tally faulty{{.faults_at = 6}};
    MemoryFile again;
    const FileStatus status = record_again(MemoryFile{tally_replay(Tally{}, 25)}, {&faulty}, again);
    REQUIRE_FALSE(status.ok());
    CHECK(mentions(status.error().message, "tick 6"));
}

}  // namespace bitstep::test
