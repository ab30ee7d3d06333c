#pragma once

#include "layout.hpp"

namespace bitstep::modules {

/// Checks what `Game`'s typed functions guarantee for a linked game, and the limits.
Status check_declaration(const GameDeclaration& game);

}  // namespace bitstep::modules
