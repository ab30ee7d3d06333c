#pragma once

#include "bitstep/world/game.hpp"

namespace bitstep {

/// Runs the whole command line, `serve` and `verify` included, for these games. It returns the exit
/// code, so this is a game's whole program:
///
///     int main(int argc, char** argv) {
///         return bitstep::main(argc, argv, bitstep::games<Pong>());
///     }
int main(int argc, const char* const* argv, const Games& games);

}  // namespace bitstep
