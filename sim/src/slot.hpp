#pragma once

#include <cstdint>

namespace bitstep {

/// An actor's index in the dense arrays of the world, the 3D space and the 2D space. Slots are
/// reused and a restore renumbers them, so no result may depend on a slot.
using Slot = std::uint32_t;

inline constexpr Slot no_slot = UINT32_MAX;

}  // namespace bitstep
