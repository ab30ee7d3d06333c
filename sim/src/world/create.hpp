#pragma once

#include "world/world_state.hpp"

namespace bitstep {

/// Checks the setup and the map from a scene or a snapshot, and stores them in an empty world.
Status load_setup(WorldState& state, Setup setup, std::span<const Text> map);

}  // namespace bitstep
