#pragma once

#include "bitstep/world/world.hpp"

namespace bitstep::internal {

/// For tests: asserts that the BVHs, the pair cache, the 2D spatial hash and the hash cache match
/// the world's state. It takes time quadratic in the number of colliders. Call it between ticks, on
/// a world that has not faulted.
void validate_caches(const World& world);

}  // namespace bitstep::internal
