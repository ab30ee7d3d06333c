// Version 1 of the stock games that have a later version. Stored replays need these exact results,
// so never change what they do.
#pragma once

#include "bitstep/world/game.hpp"

namespace bitstep::v1 {

[[nodiscard]] const Game& sandbox_game();
[[nodiscard]] const Game& arena_game();
[[nodiscard]] const Game& platformer_game();

}  // namespace bitstep::v1
