#pragma once

#include <optional>

#include "bitstep/replays/reader.hpp"

namespace bitstep::replays {

/// The summary of a damaged replay up to its last whole record, if only junk follows that. Nothing
/// if a sound record or signpost follows, since the damage is then not a torn tail.
FileResult<std::optional<ReplaySummary>> summarize_before_junk(const ByteSource& source);

}  // namespace bitstep::replays
