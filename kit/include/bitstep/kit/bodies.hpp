// Simple bodies: actors that slide, bounce and stack, but have no mass, friction or spin.
#pragma once

#include <span>

#include "bitstep/world/world.hpp"

namespace bitstep::kit {

struct SimpleBody {
    ActorId id = ActorId::none;
    /// In units a tick.
    Vec3 velocity;
    /// How much of the speed into a surface comes back: from 0, which stops, to 1, which reflects.
    Fixed restitution;
    /// If false, `move_bodies` ends the move at the first contact, as for a bullet.
    bool slides = true;
};

// Both functions take all of a world's bodies at once, and treat every other actor as scenery.
// Their results depend neither on actor ids nor on the order of the list. A body that is listed
// twice, or a restitution outside 0 to 1, faults the world.

/// Moves each body by its velocity without tunnelling. A body ends slightly inside what it meets,
/// so that the 3D pass reports the hit. Call it before the pass.
void move_bodies(World& world, std::span<const SimpleBody> bodies);

/// Pushes the bodies out of scenery and out of each other, and removes or reflects the part of each
/// `velocity` that heads into a surface. Call it after the pass, from `tick_mode`.
void push_out(World& world, std::span<SimpleBody> bodies);

}  // namespace bitstep::kit
