#include "bitstep/games.hpp"

#include "v1/games.hpp"

namespace bitstep {

Games stock_games() {
    return {&sandbox_game(),     &pong_game(),      &arena_game(),         &platformer_game(),
            &v1::sandbox_game(), &v1::arena_game(), &v1::platformer_game()};
}

}  // namespace bitstep
