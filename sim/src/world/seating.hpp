// What a frame does to the seats.
#pragma once

#include "world/world_state.hpp"

namespace bitstep {

Status apply_join(World& world, const Join& join);
Status apply_leave(World& world, const Leave& leave);

/// Holds the inputs, and runs each seat's controller and then its actions, by ascending seat.
/// The inputs of a seat that has left in this frame are dropped.
void run_controllers(World& world, const Frame& frame);

}  // namespace bitstep
