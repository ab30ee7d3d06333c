// The errors for files that cannot be used.
#pragma once

#include <string>

#include "bitstep/replays/reader.hpp"

namespace bitstep::replays {

inline FileError damaged(const std::string& how) {
    return {FileError::Kind::damaged, "damaged: " + how};
}

inline FileError needs(const std::string& what, const std::string& have) {
    return {FileError::Kind::unsupported, "needs " + what + ", but this program has " + have};
}

/// `internal::check_version`, with its error classified as damaged or unsupported.
FileStatus require_version(const char* of_what, std::uint32_t version, std::uint32_t newest);

/// The game of that name, in that version or else in the highest.
FileResult<const Game*> game_for(const Games& known, const Text& name, std::uint32_t version);

/// Only the version that recorded a replay can be expected to repeat it.
FileStatus check_game_version(std::uint32_t version, const Game& game);
FileStatus check_game_version(const Games& known, const Text& name, std::uint32_t version);

}  // namespace bitstep::replays
