#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bitstep/state/diff.hpp"
#include "files/open_world.hpp"

namespace bitstep::cli {

struct NamedFile {
    std::string path;
    OpenedFile file;
};

/// The first way in which two files differ.
struct Mismatch {
    /// `game`, `state`, `events`, `frames`, `range` or `ending`.
    std::string kind;
    Tick tick = 0;
    std::string message;
    /// The first tick whose frames differ, if one does before the states do.
    std::optional<Tick> frames_tick;
    /// The tick of `differences`: the first whose states differ, or a later keyframe's if this
    /// build cannot repeat one of the two replays.
    std::optional<Tick> compared_tick;
    std::vector<Difference> differences;
};

/// Nothing if they are the same. Two replays are compared by what they recorded, so the tick is
/// right whichever builds made them. A replay and a snapshot are compared at the snapshot's tick.
/// An error's place is the path of its file.
Result<std::optional<Mismatch>> compare_files(const NamedFile& a, const NamedFile& b,
                                              const GameFinder& known);

}  // namespace bitstep::cli
