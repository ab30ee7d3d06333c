#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bitstep/replays/verify.hpp"

namespace bitstep::cli {

/// What a recording's match ended with.
struct RecordedResult {
    /// False if this build can neither load nor reach the recording's last state.
    bool is_known = false;
    /// Nothing if the game declared no result.
    std::optional<Values> values;
};

/// How a new recording differs from the one that it replaced.
struct Update {
    std::optional<Tick> first_changed_tick;
    RecordedResult before;
    RecordedResult after;
};

/// One file to verify, and then what was found in it.
struct FileCheck {
    std::string path;
    std::uint64_t bytes = 0;
    Verification found;
    /// It was recorded again, and `found` is about the new recording.
    std::optional<Update> update;
    /// Why `--update` left a failing replay as it was, or empty.
    std::string not_updated;
    double seconds = 0;
    /// The --game-file that ran, or empty.
    std::string game_file;
};

struct Corpus {
    std::vector<FileCheck> files;
    /// The paths that are named like recordings but are left out, such as `a.replay.gz`.
    std::vector<std::string> skipped;
};

/// Lists the files in `paths`, and the replays and snapshots under the folders in `paths`. The
/// order is the same on every machine, with no duplicates. An unreadable folder is an entry with an
/// error.
[[nodiscard]] Corpus find_corpus(const std::vector<std::string>& paths);

/// Part `number` of `count`, from 1.
struct Shard {
    std::uint32_t number = 1;
    std::uint32_t count = 1;
};

Result<Shard> parse_shard(const std::string& text);
/// Distributes the replays, which are slowest, and then the other files, round-robin. Keeps their
/// order.
[[nodiscard]] std::vector<FileCheck> take_shard(std::vector<FileCheck> corpus, Shard shard);

}  // namespace bitstep::cli
