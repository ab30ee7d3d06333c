#include "bitstep/replays/player.hpp"

#include "helpers.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

struct CountingSource final : ByteSource {
    MemoryFile file;
    mutable std::size_t bytes_read = 0;

    [[nodiscard]] Result<std::uint64_t> size() const override { return file.size(); }
    [[nodiscard]] Result<std::size_t> read(std::uint64_t offset,
                                           std::span<std::byte> into) const override {
        const std::size_t count = *file.read(offset, into);
        bytes_read += count;
        return count;
    }
};

}  // namespace

TEST_CASE("a player opened at any tick goes on as the match did") {
    const Tally game;
    // With 900 actors a keyframe is longer than a page.
    const auto [actors, ticks] =
        GENERATE(std::pair<std::size_t, Tick>{1, 300}, std::pair<std::size_t, Tick>{900, 25});
    MemoryFile file;
    Match match = *Match::record(tally_world(game, actors), file, {7});
    std::vector<std::uint64_t> hashes{match.hash()};
    std::vector<Report> reports;
    for (Tick tick = 1; tick <= ticks; ++tick) {
        step_to(match, tick);
        hashes.push_back(match.hash());
        reports.push_back(match.report());
    }
    REQUIRE(match.close().ok());
    reports.push_back(match.report());

    for (Tick tick = 0; tick <= ticks; ++tick) {
        CAPTURE(tick);
        Player player = *Player::open(file, {&game}, tick);
        REQUIRE(player.hash() == hashes[tick]);
        REQUIRE(*player.next());
        REQUIRE(player.report() == reports[tick]);
        REQUIRE(player.closed() == (tick == ticks));
        if (tick < ticks) REQUIRE(player.frame() == tally_frame(tick + 1));
    }
    CHECK(Player::open(file, {&game}, ReplayReader::last_tick)->world().tick() == ticks);
    CHECK(Player::open(file, {&game}, ticks + 1).error().kind == FileError::Kind::out_of_range);
}

TEST_CASE("seeking lands on the nearest keyframe and reads little, with or without an end mark") {
    const Tally game;
    CountingSource source;
    const Bytes whole = tally_replay(game, 20'000, 100);
    source.file = MemoryFile{first_bytes(whole, whole.size() - GENERATE(0, 50))};
    for (const Tick tick : {0, 99, 100, 101, 9'999, 12'345, 19'999}) {
        CAPTURE(tick);
        source.bytes_read = 0;
        ReplayReader reader = *ReplayReader::open(source);
        REQUIRE(reader.seek(tick).ok());
        CHECK(std::get<record::Keyframe>(*reader.next()).tick == tick / 100 * 100);
        CHECK(source.bytes_read < whole.size() / 10);
    }
    source.bytes_read = 0;
    CHECK(summarize(source)->end.tick == 20'000);
    CHECK(source.bytes_read < whole.size() / 10);
}

TEST_CASE("a player follows a file that grows a few bytes at a time") {
    const Tally game;
    const Bytes whole = tally_replay(game, 200);
    MemoryFile file{first_bytes(whole, 300)};
    Player player = *Player::open(file, {&game});
    Tick played = 0;
    for (auto rest = std::span{whole}.subspan(300); !rest.empty();) {
        const auto piece = rest.first(std::min<std::size_t>(rest.size(), 7));
        REQUIRE(file.write(piece).ok());
        rest = rest.subspan(piece.size());
        while (*player.next() && !player.closed()) REQUIRE(player.report().tick == ++played);
    }
    CHECK(played == 200);
    CHECK(player.closed());
    CHECK_FALSE(*player.next());
}

TEST_CASE("a replay that starts late has no earlier tick") {
    const Tally game;
    Match earlier{tally_world(game)};
    step_to(earlier, 5);
    MemoryFile file;
    Match match = *Match::record(earlier.world(), file);
    step_to(match, 8);
    CHECK(Player::open(file, {&game})->world().tick() == 5);
    CHECK(Player::open(file, {&game}, 8)->hash() == match.hash());
    CHECK(Player::open(file, {&game}, 4).error().kind == FileError::Kind::out_of_range);
}

TEST_CASE("a player never shows a tick that differs from the recording") {
    const MemoryFile file{tally_replay(Tally{}, 20)};
    const Tally changed{{.drifts_from = 14}};
    CHECK(Player::open(file, {&changed}, 13).ok());
    CHECK(Player::open(file, {&changed}, 14).error().kind == FileError::Kind::diverged);
}

}  // namespace bitstep::test
