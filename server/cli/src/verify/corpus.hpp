#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bitstep/replays/verify.hpp"

namespace bitstep::cli {

/// One file to verify, and then what was found in it.
struct FileCheck {
    std::string path;
    std::uint64_t bytes = 0;
    Verification found;
    /// It was recorded again, and `found` is about the new recording.
    bool updated = false;
    double seconds = 0;
};

/// Each of `paths` that is no folder, and the replays and snapshots below those that are, each once
/// and in the same order on every machine. A folder that cannot be read is an entry with an error.
[[nodiscard]] std::vector<FileCheck> find_corpus(const std::vector<std::string>& paths);

/// Whether `path` leads to a file of the corpus, or to any other replay or snapshot.
[[nodiscard]] bool would_overwrite_recording(const std::string& path,
                                             const std::vector<FileCheck>& corpus);

/// Part `number` of `count`, from 1.
struct Shard {
    std::uint32_t number = 1;
    std::uint32_t count = 1;
};

Result<Shard> parse_shard(const std::string& text);
[[nodiscard]] std::vector<FileCheck> take_shard(std::vector<FileCheck> corpus, Shard shard);

}  // namespace bitstep::cli
