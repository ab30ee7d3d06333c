#pragma once

#include <optional>

#include "bitstep/replays/reader.hpp"

namespace bitstep::replays {

/// Summarises a damaged replay up to its last complete record, if only junk follows that record.
/// Returns nothing if a valid record or sync marker follows: that is corruption, not a torn write.
FileResult<std::optional<ReplaySummary>> summarize_before_junk(const ByteSource& source);

}  // namespace bitstep::replays
