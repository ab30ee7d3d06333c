#pragma once

#include "world/world_state.hpp"

namespace bitstep {

/// Checks what a scene or a snapshot fixes for good, and gives it and the map to an empty world.
Status load_setup(WorldState& state, Setup setup, std::span<const Text> map);

}  // namespace bitstep
