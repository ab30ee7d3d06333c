#include <algorithm>

#include "helpers.hpp"
#include "support/catch.hpp"
#include "support/replay_parts.hpp"

namespace bitstep::test {
namespace {

/// Every kind of record, one of them long and with a sync marker in it, in just over a page.
Bytes replay_of_everything(const Game& game) {
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file, {3});
    step_to(match, 4);
    REQUIRE(match.step({.leaves = {{.reason = std::string(3800, 'x')}}}).ok());
    step_to(match, 7);
    REQUIRE_FALSE(match.step(pressing(Tally::fail_button)).ok());
    REQUIRE(match.close().ok());
    REQUIRE(file.bytes().size() > 4096 + 32);
    return file.bytes();
}

/// Where each record ends.
std::vector<ReplayPlace> record_ends(const Bytes& bytes) {
    const MemoryFile file{bytes};
    ReplayReader reader = *ReplayReader::open(file);
    std::vector<ReplayPlace> ends;
    while (reader.next()->index() != 0) ends.push_back(reader.place());
    return ends;
}

bool is_damaged(const Verification& found) {
    return found.error && found.error->kind == FileError::Kind::damaged;
}

}  // namespace

TEST_CASE("a replay cut at any byte is incomplete, and recovers to its last whole record") {
    const Tally game;
    const Bytes whole = replay_of_everything(game);
    const std::vector<ReplayPlace> ends = record_ends(whole);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        CAPTURE(size);
        const MemoryFile cut{first_bytes(whole, size)};
        const Verification found = verify(cut, {&game});
        const auto recovery = recover(cut, {&game});
        const auto after = std::ranges::upper_bound(ends, size, {}, &ReplayPlace::offset);
        if (after == ends.begin()) {
            REQUIRE(is_damaged(found));
            REQUIRE_FALSE(recovery.ok());
            continue;
        }
        const ReplayPlace& last = *(after - 1);
        REQUIRE(found.outcome() == Outcome::incomplete);
        REQUIRE(found.ticks == last.tick);
        REQUIRE(recovery->world.tick() == last.tick);
        REQUIRE(recovery->end.offset == last.offset);
    }
}

TEST_CASE("a replay with any byte changed is damaged, and never passes for cut off") {
    const Tally game;
    const Bytes whole = replay_of_everything(game);
    const std::uint64_t end_mark = record_ends(whole).end()[-2].offset;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        CAPTURE(at);
        Bytes bytes = whole;
        bytes[at] ^= std::byte{1} << (at % 8);
        REQUIRE(is_damaged(verified(bytes, game)));
        // Seeking skips most of a file, so it may succeed, but only with the right world.
        const auto recovery = recover(MemoryFile{bytes}, {&game});
        if (!recovery) continue;
        REQUIRE(recovery->world.tick() == 7);
        REQUIRE(recovery->ends_in_junk == (at >= end_mark));
        REQUIRE(recovery->closed == (at < end_mark));
    }
}

TEST_CASE("every bit of a short replay and of a snapshot is checked") {
    const Tally game;
    for (const Bytes& whole : {tally_replay(game, 3), save_snapshot(tally_world(game))}) {
        REQUIRE(verified(whole, game).outcome() == Outcome::passed);
        for (std::size_t bit = 0; bit < whole.size() * 8; ++bit) {
            CAPTURE(bit);
            Bytes bytes = whole;
            bytes[bit / 8] ^= std::byte{1} << (bit % 8);
            REQUIRE(verified(bytes, game).outcome() == Outcome::unusable);
        }
    }
}

TEST_CASE("records cannot be dropped, repeated, swapped, spliced or appended") {
    const Tally game;
    const Bytes whole = tally_replay(game, 6);
    const std::vector<ReplayPlace> ends = record_ends(whole);
    const auto piece = [&ends](const Bytes& bytes, std::size_t from, std::size_t to) {
        return std::span{bytes}.first(ends[to].offset).subspan(ends[from].offset);
    };
    const auto start = std::span{whole}.first(ends[0].offset);
    const auto rest = piece(whole, 2, ends.size() - 1);
    const auto joined = [&game](std::initializer_list<std::span<const std::byte>> pieces) {
        MemoryFile file;
        for (const auto bytes : pieces) REQUIRE(file.write(bytes).ok());
        return verify(file, {&game});
    };
    const auto first = piece(whole, 0, 1);
    const auto second = piece(whole, 1, 2);
    const Bytes other = tally_replay(Tally{{.misreports_at = 1}}, 6);

    CHECK(joined({start, first, second, rest}).outcome() == Outcome::passed);
    CHECK(is_damaged(joined({start, second, rest})));
    CHECK(is_damaged(joined({start, first, first, second, rest})));
    CHECK(is_damaged(joined({start, second, first, rest})));
    CHECK(is_damaged(joined({start, first, piece(other, 1, 2), rest})));
    CHECK(is_damaged(joined({whole, first})));
}

TEST_CASE("sound checksums do not excuse records that make no sense") {
    const Tally game;
    ReplayParts parts{tally_replay(game, 3)};
    SECTION("no first keyframe") {
        parts.records.erase(parts.records.begin() + 1);
    }
    SECTION("a second header") {
        parts.nth('T', 2) = parts.records[0];
    }
    SECTION("an unknown kind") {
        parts.nth('T', 2).kind = 'X';
    }
    SECTION("a tick with a byte too many") {
        parts.nth('T', 2).body.push_back({});
    }
    SECTION("a tick with no body") {
        parts.nth('T', 2).body.clear();
    }
    SECTION("a first keyframe of another tick") {
        parts.nth('K', 1) = parts.nth('K', 2);
    }
    SECTION("a first keyframe that is no snapshot") {
        parts.nth('K', 1).body.resize(5);
    }
    SECTION("a last keyframe that is no snapshot") {
        parts.nth('K', 2).body.resize(5);
    }
    CHECK(is_damaged(verified(parts.sealed(), game)));
}

TEST_CASE("a size far beyond the end of the file is not allocated") {
    const Tally game;
    Bytes bytes = tally_replay(game, 3);
    bytes.resize(record_ends(bytes)[1].offset);
    for (const int byte : {int{'T'}, 255, int{'T'}, 255, 255, 255, 255, 0, 0, 0, 0}) {
        bytes.push_back(static_cast<std::byte>(byte));
    }
    const Verification found = verified(bytes, game);
    CHECK(found.outcome() == Outcome::incomplete);
    CHECK(found.ticks == 1);
}

TEST_CASE("zeros in place of a lost tail count as a cut, but not zeros in the middle") {
    const Tally game;
    const Bytes whole = tally_replay(game, 400);
    for (const std::size_t kept : {512, 4096, 4100, 8192 + 512}) {
        CAPTURE(kept);
        Bytes bytes = first_bytes(whole, kept);
        const Recovery cut = *recover(MemoryFile{bytes}, {&game});
        bytes.resize(whole.size());
        CHECK(verified(bytes, game).outcome() == Outcome::incomplete);
        CHECK(recover(MemoryFile{bytes}, {&game})->end.offset == cut.end.offset);
        bytes.back() = std::byte{1};
        CHECK(is_damaged(verified(bytes, game)));
    }
}

TEST_CASE("a foreign file, a newer one and one of another game each say so") {
    const Tally game;
    CHECK(verified(Bytes(100, std::byte{'x'}), game).error->kind == FileError::Kind::foreign);

    const auto needed = [&game](const Bytes& bytes) {
        const FileError error = *verified(bytes, game).error;
        CHECK(error.kind == FileError::Kind::unsupported);
        return error.message;
    };
    const Tally chess{{.name = "chess", .version = 7}};
    CHECK(mentions(needed(tally_replay(chess, 1)), R"("chess" version 7)"));
    CHECK(mentions(needed(save_snapshot(tally_world(chess))), R"("chess" version 7)"));
    CHECK(mentions(needed(tally_replay(Tally{{.version = 2}}, 1)), R"("tally" version 2)"));

    ReplayParts parts{tally_replay(game, 1)};
    parts.records[0].body[0] = std::byte{99};
    CHECK(mentions(needed(parts.sealed()), "rules version 99"));
    parts.format = 98;
    CHECK(mentions(needed(parts.sealed()), "format version 98"));
}

TEST_CASE("junk in place of a lost tail is damage, which only recovery cuts off") {
    const Tally game;
    const Bytes whole =
        GENERATE(true, false) ? tally_replay(game, 400) : replay_of_everything(game);
    for (const std::size_t kept : {512, 4090, 4096, 4100, 4130}) {
        CAPTURE(kept);
        Bytes bytes = first_bytes(whole, kept);
        const Recovery cut = *recover(MemoryFile{bytes}, {&game});
        CHECK_FALSE(cut.ends_in_junk);
        bytes.resize(kept + 9000, std::byte{0xA5});
        CHECK(is_damaged(verified(bytes, game)));
        const auto recovery = recover(MemoryFile{bytes}, {&game});
        REQUIRE(recovery.ok());
        CHECK(recovery->ends_in_junk);
        CHECK(recovery->end.offset == cut.end.offset);
    }
}

}  // namespace bitstep::test
