#include "bitstep/replays/match.hpp"

#include <new>

#include "helpers.hpp"
#include "support/catch.hpp"
#include "support/replay_parts.hpp"

namespace bitstep::test {
namespace {

/// Fails one write, of which it keeps the first half.
struct FailingSink final : ByteSink {
    MemoryFile file;
    int writes = 0;
    int failing_write = 0;

    Status write(std::span<const std::byte> bytes) override {
        if (++writes != failing_write) return file.write(bytes);
        REQUIRE(file.write(bytes.first(bytes.size() / 2)).ok());
        return Error{"the disk is full"};
    }
};

std::vector<Tick> keyframe_ticks(const ByteSource& file) {
    std::vector<Tick> ticks;
    ReplayReader reader = *ReplayReader::open(file);
    for (Record record = *reader.next(); record.index() != 0; record = *reader.next()) {
        if (const auto* keyframe = std::get_if<record::Keyframe>(&record))
            ticks.push_back(keyframe->tick);
    }
    return ticks;
}

Bytes snapshot_at(const Game& game, Tick tick) {
    Match match{tally_world(game)};
    step_to(match, tick);
    return save_snapshot(match.world());
}

}  // namespace

TEST_CASE("a replay has the documented layout, and the same run gives the same bytes") {
    const Tally game;
    const Bytes replay = tally_replay(game, 400);
    REQUIRE(replay.size() > 3 * std::size_t{4096});
    CHECK(ReplayParts{replay}.sealed() == replay);
    CHECK(tally_replay(game, 400) == replay);
}

TEST_CASE("a tick is in the file, after one write, when its step returns") {
    const Tally game;
    FailingSink sink;
    Match match = *Match::record(tally_world(game), sink);
    for (Tick tick = 1; tick <= 200; ++tick) {
        const int writes = sink.writes;
        step_to(match, tick);
        REQUIRE(sink.writes == writes + 1);
        REQUIRE(match.bytes_written() == sink.file.bytes().size());
    }
    CHECK(summarize(sink.file)->end.tick == 200);
}

TEST_CASE("keyframes come at the interval, on demand and at the end, and never twice") {
    const Tally game;
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file, {10});
    REQUIRE(match.keyframe().ok());
    step_to(match, 13);
    REQUIRE(match.keyframe().ok());
    REQUIRE(match.keyframe().ok());
    step_to(match, 25);
    REQUIRE(match.close().ok());
    CHECK(keyframe_ticks(file) == std::vector<Tick>{0, 10, 13, 23, 25});
    CHECK(verified(file.bytes(), game).outcome() == Outcome::passed);
    CHECK_FALSE(match.step().ok());
    CHECK_FALSE(match.close().ok());
}

TEST_CASE("a large quiet world spends at most 256 bytes of keyframe on a tick or an event") {
    const Tally game;
    const World start = tally_world(game, 5000);
    const std::size_t size = save_snapshot(start).size();
    MemoryFile file;
    Match match = *Match::record(start, file, {2});
    step_to(match, 100);
    const std::vector<Tick> ticks = keyframe_ticks(file);
    REQUIRE(ticks.size() > 1);
    CHECK(ticks[1] == (size / 256 + 1) / 2);
    CHECK(ticks[1] > 2);
}

TEST_CASE("very large frames bring the keyframe forward, and are written in pieces") {
    const Tally game;
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file);
    const Frame frame{.leaves = {{.reason = std::string(600'000, 'x')}}};
    for (int count = 0; count < 3; ++count) REQUIRE(match.step(frame).ok());
    CHECK(keyframe_ticks(file) == std::vector<Tick>{0, 2});
    CHECK(verified(file.bytes(), game).ticks == 3);
}

TEST_CASE("a refused frame changes neither the world nor the replay") {
    const Tally game;
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file, {10});
    step_to(match, 4);
    CHECK_FALSE(match.step({.tick = 9}).ok());
    CHECK_FALSE(match.faulted());
    step_to(match, 12);
    REQUIRE(match.close().ok());
    CHECK(file.bytes() == tally_replay(game, 12));
}

TEST_CASE("a fault leaves the world at its last whole tick, and the replay repeats it") {
    const Tally game;
    const std::uint32_t button = GENERATE(Tally::fail_button, Tally::throw_button);
    const Tick last = GENERATE(0, 7, 10, 14);
    const bool is_recorded = GENERATE(false, true);
    MemoryFile file;
    Match match =
        is_recorded ? *Match::record(tally_world(game), file, {10}) : Match{tally_world(game)};
    step_to(match, last);
    const std::uint64_t hash = match.hash();

    CHECK_FALSE(match.step(pressing(button)).ok());
    CHECK(match.faulted());
    CHECK(save_snapshot(match.world()) == snapshot_at(game, last));
    CHECK_FALSE(match.step().ok());
    REQUIRE(match.close().ok());
    CHECK(match.hash() == hash);
    CHECK(match.report().tick == last);
    CHECK(mentions(match.report().fault.str(), "asked to"));
    if (!is_recorded) return;

    CHECK(verified(file.bytes(), game).outcome() == Outcome::passed);
    CHECK(summarize(file)->fault == match.report().fault);
    Player player = *Player::open(file, {&game}, last);
    REQUIRE(*player.next());
    CHECK(player.report() == match.report());
    CHECK(player.hash() == hash);
}

TEST_CASE("whichever write fails, every reported tick is kept and the replay can go on") {
    const Tally game;
    constexpr Tick ticks = 12;
    // The header and the first keyframe, the ticks, two keyframes, the last one and the end mark.
    for (int failing = 1; failing <= 2 + 12 + 2 + 2; ++failing) {
        CAPTURE(failing);
        FailingSink sink;
        sink.failing_write = failing;
        auto match = Match::record(tally_world(game), sink, {5});
        REQUIRE(match.ok() == (failing > 2));
        if (!match) continue;

        Tick reported = 0;
        while (reported < ticks && match->step(tally_frame(reported + 1))) ++reported;
        CHECK_FALSE(match->close().ok());
        CHECK(sink.writes == failing);
        CHECK(mentions(match->report().fault.str(), "the disk is full"));
        CHECK(match->report().tick == reported);
        CHECK(save_snapshot(match->world()) == snapshot_at(game, reported));

        Recovery recovery = *recover(sink.file, {&game});
        CHECK(recovery.world.hash() == match->hash());
        MemoryFile file{first_bytes(sink.file.bytes(), recovery.end.offset)};
        Match resumed = Match::resume(std::move(recovery), file, {5});
        step_to(resumed, ticks);
        REQUIRE(resumed.close().ok());
        CHECK(file.bytes() == tally_replay(game, ticks, 5));
    }
}

TEST_CASE("an abandoned match writes no more, and its closing report says why") {
    const Tally game;
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file);
    step_to(match, 3);
    const Bytes before = file.bytes();
    match.abandon("cannot sync");
    CHECK_FALSE(match.step().ok());
    CHECK_FALSE(match.close().ok());
    CHECK(match.report().fault == "cannot sync");
    CHECK(file.bytes() == before);
}

TEST_CASE("a fault that was recorded before a crash is closed after it") {
    const Tally game;
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file);
    step_to(match, 3);
    REQUIRE_FALSE(match.step(pressing(Tally::fail_button)).ok());
    MemoryFile crashed{file.bytes()};
    REQUIRE(match.close().ok());

    Match resumed = Match::resume(*recover(crashed, {&game}), crashed);
    CHECK(resumed.faulted());
    REQUIRE(resumed.close().ok());
    CHECK(crashed.bytes() == file.bytes());
    CHECK(recover(crashed, {&game})->closed);
}

TEST_CASE("a tick that runs out of memory is not recorded, and runs where there is more") {
    const Tally cramped{{.lacks_memory_at = 5}};
    const Tally roomy;
    MemoryFile file;
    Match match = *Match::record(tally_world(cramped), file);
    step_to(match, 4);
    const Bytes before = file.bytes();
    CHECK_THROWS_AS(match.step(), std::bad_alloc);
    CHECK(match.faulted());
    CHECK_FALSE(match.is_whole());

    CHECK_FALSE(match.close().ok());
    CHECK(match.is_whole());
    CHECK(match.world().hash() == match.hash());
    CHECK(match.report().fault == "out of memory");
    CHECK(file.bytes() == before);

    Match resumed = Match::resume(*recover(file, {&roomy}), file);
    step_to(resumed, 9);
    REQUIRE(resumed.close().ok());
    CHECK(verified(file.bytes(), roomy).outcome() == Outcome::passed);
    // A verifier that is short of memory has found no divergence.
    CHECK_THROWS_AS(verified(file.bytes(), cramped), std::bad_alloc);
}

TEST_CASE("another version of the game recovers only from a keyframe at the last tick") {
    const Tally old_game;
    const Tally new_game{{.version = 2}};
    MemoryFile file;
    Match match = *Match::record(tally_world(old_game), file);
    step_to(match, 5);
    const auto refused = recover(file, {&new_game});
    REQUIRE_FALSE(refused.ok());
    CHECK(refused.error().kind == FileError::Kind::unsupported);

    REQUIRE(match.keyframe().ok());
    Recovery recovery = *recover(file, {&new_game});
    CHECK(recovery.needs_new_replay);
    MemoryFile next_file;
    Match next = *Match::record(std::move(recovery.world), next_file);
    step_to(next, 9);
    REQUIRE(next.close().ok());
    const Verification found = verified(next_file.bytes(), new_game);
    CHECK(found.outcome() == Outcome::passed);
    CHECK(found.info->start_tick == 5);
    CHECK(found.ticks == 4);
}

}  // namespace bitstep::test
