// Scenes, frames and reports as JSON text. docs/reference/scenes.md describes the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/event_filter.hpp"
#include "bitstep/world/world.hpp"

namespace bitstep::json {

// An error names its place as a JSON pointer or, for bad syntax, by line and column. Reading checks
// each value by itself, and leaves how they fit together to `World::create` and `check`.

/// Variables are typed by the game that the scene names. Two kinds, or two channels, that differ
/// only in letter case or white space are an error.
Result<Scene> read_scene(std::string_view text, const Games& known);
/// Also sets `warnings` to the scene's likely mistakes. Each starts with its place.
Result<Scene> read_scene(std::string_view text, const Games& known,
                         std::vector<std::string>& warnings);
Result<Frame> read_frame(std::string_view text, const Game& game);

/// Reads JSON Lines, checks each frame against the game, and returns them by ascending tick. Two
/// frames for one tick are an error. An error's place starts with its line.
Result<std::vector<Frame>> read_frames(std::string_view lines, const Game& game);

/// A report with what its JSON carries beside it.
struct FullReport {
    Report report;
    std::uint64_t hash = 0;
    std::optional<std::vector<Actor>> actors;
    std::optional<Frame> frame;
    /// The world's name, in a server's notification.
    Text world;

    bool operator==(const FullReport&) const = default;
};

/// Skips keys and event types that it does not know. Event data has no declared types, nor have
/// variables without `game`: there a whole number reads as an integer, three numbers as a vector
/// and four of unit length as a quaternion.
Result<FullReport> read_report(std::string_view text, const Game* game = nullptr);

// Each of these appends one line to `out`, without a line end. What they write reads back equal.

void write_scene(std::string& out, const Scene& scene);
void write_frame(std::string& out, const Frame& frame);
/// The tick, the hash, every actor, the variables, the seats, the map and the open overlaps.
void write_state(std::string& out, const World& world);

struct ReportOptions {
    /// Adds the state of this world's actors.
    const World* actors = nullptr;
    /// Adds the frame that made the tick.
    const Frame* frame = nullptr;
    /// Leaves out the events that do not match.
    const EventFilter* filter = nullptr;
    /// If false, the list of events is empty.
    bool events = true;
    /// Adds the world's name, unless it is empty.
    std::string_view world;
};

/// Allocates nothing for an event once `out` has the room.
void write_report(std::string& out, const Report& report, std::uint64_t hash,
                  const ReportOptions& options = {});

/// The 16 hex digits by which JSON and logs show a hash.
[[nodiscard]] std::string hash_text(std::uint64_t hash);

}  // namespace bitstep::json
