#pragma once

#include "bitstep/world/game.hpp"

namespace bitstep {

/// The game that scenes get by default: velocities, simple responses and pawns, all set by
/// variables, so that the stock program is useful with no compiler.
[[nodiscard]] const Game& sandbox_game();

/// The sample games.
[[nodiscard]] const Game& pong_game();
[[nodiscard]] const Game& arena_game();
[[nodiscard]] const Game& platformer_game();

/// Every game of the stock program.
[[nodiscard]] Games stock_games();

}  // namespace bitstep
