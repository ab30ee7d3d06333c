// The changes that scenes, snapshots, commands and game code all make, on values that are already
// checked or clamped. Going past one of the world's limits faults it.
#pragma once

#include "world/world_state.hpp"

namespace bitstep {

/// Adds an actor whose id is not in use.
void add_actor(WorldState& state, const Actor& actor);

/// Adds an actor under its id, which must be one that was never used, or under the next if it has
/// none, and reports it as spawned.
Result<ActorId> spawn_actor(WorldState& state, Actor actor);

/// The parts of an actor that a patch has any field of.
[[nodiscard]] Parts parts_in(const ActorPatch& patch);

void write_actor(WorldState& state, Slot slot, Parts parts, const Actor& actor);
/// Replaces a collider, or adds one if `index` is the count.
void write_collider(WorldState& state, Slot slot, std::uint32_t index, const Collider& collider);
void write_planar(WorldState& state, Slot slot, const Planar& planar);
void destroy_actor(WorldState& state, Slot slot);
void remove_actor(WorldState& state, Slot slot);

}  // namespace bitstep
