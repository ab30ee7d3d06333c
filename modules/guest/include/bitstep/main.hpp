// Lets one source file serve as a linked program and as a module. A module never runs its `main`.
#pragma once

#include "bitstep/world/game.hpp"

namespace bitstep {

inline int main(int /*argc*/, const char* const* /*argv*/, const Games& /*games*/) {
    return 0;
}

}  // namespace bitstep
