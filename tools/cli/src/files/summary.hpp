#pragma once

#include "files/open_world.hpp"

namespace bitstep::cli {

/// Checks every checksum of a replay or a snapshot, and prints what it holds as one line of JSON.
/// If this program lacks its game, the line is printed all the same and the error names the game.
FileStatus print_summary(const OpenedFile& file, const Context& context);

}  // namespace bitstep::cli
