// The edits that scenes, snapshots, commands and game code share. Their values must already be
// checked or clamped. Exceeding one of the world's limits faults it.
#pragma once

#include <utility>

#include "world/world_state.hpp"

namespace bitstep {

/// Adds an actor whose id is not in use.
void add_actor(WorldState& state, const Actor& actor);

/// Adds an actor and reports it as spawned. Its id must never have been used. An actor with no id
/// gets the next one.
Result<ActorId> spawn_actor(WorldState& state, Actor actor);

/// The actor with `patch` applied, leaving out the groups and lists that the patch does not touch.
/// The cost depends on the size of the patch, not of the actor.
[[nodiscard]] Actor read_patched(const WorldState& state, Slot slot, const ActorPatch& patch);
/// Stores what `read_patched` gave for that patch.
void write_patched(WorldState& state, Slot slot, const ActorPatch& patch, const Actor& patched);

/// Sets or unsets the actor variable with index `var`. Its type must not be one that
/// `counts_toward_usage`.
inline void write_var(WorldState& state, Slot slot, std::uint32_t var, Value&& value) {
    if (state.actors.set_var(slot, var, std::move(value))) {
        state.hashes.mark(slot, bit_of(FieldGroup::variables));
    }
}
/// The same for any type.
void write_counted_var(WorldState& state, Slot slot, std::uint32_t var, Value value);
/// Replaces an item of an actor's list that is set, or appends one if `index` is the list's size.
void write_list_item(WorldState& state, Slot slot, const Text& name, std::size_t index, Value item);

/// Replaces a collider, or adds one if `index` is the count.
void write_collider(WorldState& state, Slot slot, std::uint32_t index, const Collider& collider);
void write_components2d(WorldState& state, Slot slot, const Components2d& components);
void destroy_actor(WorldState& state, Slot slot);
void remove_actor(WorldState& state, Slot slot);

}  // namespace bitstep
