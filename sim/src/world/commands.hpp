#pragma once

#include "world/world_state.hpp"

namespace bitstep {

/// Applies a command that has passed `check`. On an error it has changed nothing.
Status apply_command(World& world, const Command& command);

}  // namespace bitstep
