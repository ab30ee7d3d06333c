#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "answer.hpp"
#include "bitstep/replays/player.hpp"
#include "store/file_source.hpp"

namespace bitstep::host {

struct Context;

/// A world at one tick, with what went into that tick and came out of it.
struct Moment {
    const World& world;
    const Report& report;
    const Frame& frame;
    std::uint64_t hash;
    /// Otherwise `world` holds part of a later tick, which nobody may see.
    bool is_whole = true;
};

struct Extent {
    Tick first_tick = 0;
    Tick last_tick = 0;
    /// No more ticks will follow.
    bool closed = true;
    Text fault;
};

/// A stored replay or snapshot, open for reading at any tick. The replay may still be growing.
class Archive {
public:
    /// `path` may come from a client.
    static Outcome<std::unique_ptr<Archive>> open(Context& context, const std::string& path);
    Archive(Context& context, std::string path, std::uint64_t generation,
            std::unique_ptr<File> file);

    /// Whether opening `path` now would give the same file.
    [[nodiscard]] bool is_current(const std::string& path) const;

    Outcome<Extent> extent();
    /// By default the last tick. The moment lasts until the next call. A tick that follows closely
    /// on the one before costs only the ticks between, and any other one keyframe interval.
    Outcome<Moment> seek(std::optional<Tick> tick);

private:
    FileStatus play_to(Tick tick);
    FileStatus reopen_before(Tick tick);

    Context& context_;
    const std::string path_;
    const std::uint64_t generation_;
    const std::unique_ptr<File> file_;
    const FileSource source_;
    /// One of these, unless the last seek failed.
    std::optional<World> snapshot_;
    std::optional<Player> player_;
    /// Only an exception leaves this set, and the player then stands in the middle of a tick.
    bool is_playing_ = false;
    /// What stands in at the first tick, which no frame made.
    Report first_report_;
    Frame first_frame_;
};

/// `what` is a path, or another name for the bytes.
Refusal file_refusal(std::string_view what, const FileError& error);

/// The world in a stored snapshot. `path` may come from a client.
Outcome<World> load_save(Context& context, const std::string& path);

}  // namespace bitstep::host
