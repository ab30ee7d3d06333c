// The web page, built into the program. It serves Bitstep's own program, and is no promise to
// others.
#pragma once

#include <string_view>
#include <vector>

#include "bitstep/net/server.hpp"

namespace bitstep::viewer {

/// Fails, saying what to do, if the program was built without the viewer.
Status check_built();

/// The page's files, or one page that says that it was left out. A `game_module`, which must
/// outlive the server, replaces the WebAssembly peer of the stock games.
[[nodiscard]] std::vector<net::StaticFile> files(std::string_view game_module = {});

}  // namespace bitstep::viewer
