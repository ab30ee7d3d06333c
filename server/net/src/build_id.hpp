#pragma once

#include <string>

namespace bitstep::net {

/// A digest of the program's file and of its shared libraries, any of which may hold a game. Empty
/// if one of them cannot be read.
[[nodiscard]] std::string build_id();

}  // namespace bitstep::net
