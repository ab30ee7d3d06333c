// The WebAssembly games that --game-file names.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bitstep/world/game.hpp"

namespace bitstep::cli {

struct GameFile {
    std::string path;
    std::shared_ptr<const Game> game;
};

/// Loads each file, and the `*.wasm` files in each folder. An error's place is its path.
Result<std::vector<GameFile>> load_game_files(const std::vector<std::string>& paths);

}  // namespace bitstep::cli
