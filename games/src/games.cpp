#include "bitstep/games.hpp"

namespace bitstep {

Games stock_games() {
    return {&sandbox_game(), &pong_game(), &arena_game(), &platformer_game()};
}

}  // namespace bitstep
