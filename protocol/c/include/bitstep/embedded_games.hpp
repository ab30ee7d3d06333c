#pragma once

#include "bitstep/world/game.hpp"

namespace bitstep {

/// The games that the C interface knows. CMake's `bitstep_game_library` defines it.
[[nodiscard]] Games embedded_games();

}  // namespace bitstep
