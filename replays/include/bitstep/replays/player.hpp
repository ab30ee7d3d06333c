#pragma once

#include <optional>

#include "bitstep/replays/game_finder.hpp"
#include "bitstep/replays/reader.hpp"

namespace bitstep {

/// Plays a replay tick by tick, and checks each against the hashes that were recorded.
/// After an error it is of no further use.
class Player {
public:
    /// Opens a replay at `tick`, or by default at its start. `ReplayReader::last_tick` means the
    /// last complete tick. Seeking costs one keyframe interval, however long the replay is. The
    /// first report is for the next tick. `source` must outlive the player. Another version of the
    /// game can open a keyframe, but cannot play.
    static FileResult<Player> open(const ByteSource& source, const GameFinder& games,
                                   std::optional<Tick> tick = std::nullopt);

    /// Plays the next tick, or the closing of the world. It is false if the file holds no more,
    /// and may then be called again once the file has grown.
    FileResult<bool> next();

    [[nodiscard]] const ReplayInfo& info() const { return reader_.info(); }
    [[nodiscard]] const World& world() const { return world_; }
    /// The frame of the last tick that was played, with its number.
    [[nodiscard]] const Frame& frame() const { return frame_; }
    /// The report of that tick, or the closing report.
    [[nodiscard]] const Report& report() const { return closing_ ? *closing_ : world_.report(); }
    [[nodiscard]] std::uint64_t hash() const { return world_.hash(); }
    [[nodiscard]] bool closed() const { return closing_.has_value(); }

private:
    Player(ReplayReader reader, World world);

    FileStatus play_to(Tick tick);
    FileStatus play(record::Step& step);
    FileStatus close(const record::End& end);

    ReplayReader reader_;
    World world_;
    Frame frame_;
    std::optional<Report> closing_;
};

/// Whether this program has the game and the version that a replay needs, which an error names.
FileStatus check_playable(const ReplayInfo& info, const GameFinder& games);

/// The result of crash recovery: the last complete tick of a replay whose writer may have died.
struct Recovery {
    ReplayInfo info;
    /// It is faulted if the replay holds a fault, and should then be closed.
    World world;
    /// Cut the file to `end.offset` bytes, which drops a torn tail, and then `Match::resume`.
    ReplayPlace end;
    /// The replay has its end mark, so there is nothing to resume.
    bool closed = false;
    /// Another version or module of the game recorded it: leave it as it is, and `Match::record` a
    /// new one.
    bool needs_new_replay = false;
    /// The bytes after `end` hold no valid record. They may be a torn write, or a last record that
    /// was corrupted later, so keep a copy before you truncate the file.
    bool ends_in_junk = false;
};

/// Costs one keyframe interval. Under another version of the game it succeeds only if the last
/// whole tick has a keyframe.
FileResult<Recovery> recover(const ByteSource& source, const GameFinder& games);

/// `load_snapshot`, with errors that tell a foreign, a damaged and an unsupported file apart.
/// It runs the module that the snapshot carries, unless `games` overrides it.
FileResult<World> open_snapshot(std::span<const std::byte> snapshot, const GameFinder& games);

}  // namespace bitstep
