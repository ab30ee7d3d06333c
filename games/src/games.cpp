#include "bitstep/games.hpp"

namespace bitstep {

Games stock_games() {
    return {&sandbox_game()};
}

}  // namespace bitstep
