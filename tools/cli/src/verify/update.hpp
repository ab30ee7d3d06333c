// Recording a replay again, after an intended change to its game.
#pragma once

#include "verify/corpus.hpp"

namespace bitstep::cli {

/// Replaces a replay that failed verification, if the game's version is higher than the file's or
/// `force` is set, and only with a recording that passes. It notes what happened in `file`.
void update_if_due(FileCheck& file, bool force, const GameFinder& known,
                   const VerifyOptions& options);

}  // namespace bitstep::cli
