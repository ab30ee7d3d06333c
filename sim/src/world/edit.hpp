// The changes that scenes, snapshots, commands and game code all make, on values that are already
// checked or clamped. Going past one of the world's limits faults it.
#pragma once

#include <utility>

#include "world/world_state.hpp"

namespace bitstep {

/// Adds an actor whose id is not in use.
void add_actor(WorldState& state, const Actor& actor);

/// Adds an actor under its id, which must be one that was never used, or under the next if it has
/// none, and reports it as spawned.
Result<ActorId> spawn_actor(WorldState& state, Actor actor);

/// An actor after `patch`, short of the parts and lists that the patch leaves alone. So a change
/// costs as much as its patch holds, however much the actor does.
[[nodiscard]] Actor read_patched(const WorldState& state, Slot slot, const ActorPatch& patch);
/// Stores what `read_patched` gave for that patch.
void write_patched(WorldState& state, Slot slot, const ActorPatch& patch, const Actor& patched);

/// Sets the game's actor variable number `var`, whose type has no bulk, or unsets it.
inline void write_var(WorldState& state, Slot slot, std::uint32_t var, Value&& value) {
    if (state.roster.set_var(slot, var, std::move(value))) {
        state.hashes.mark(slot, only(Part::variables));
    }
}
/// The same for any type.
void write_bulky_var(WorldState& state, Slot slot, std::uint32_t var, Value value);

/// Replaces a collider, or adds one if `index` is the count.
void write_collider(WorldState& state, Slot slot, std::uint32_t index, const Collider& collider);
void write_planar(WorldState& state, Slot slot, const Planar& planar);
void destroy_actor(WorldState& state, Slot slot);
void remove_actor(WorldState& state, Slot slot);

}  // namespace bitstep
