#pragma once

#include "bitstep/world/actor.hpp"

namespace bitstep {

/// Sets the entries of `changes`, and unsets those whose value is empty.
void merge_values(Values& values, const Values& changes);

/// Gives `actor` every field that `patch` has, and the 2D position that its components need.
void apply_patch(Actor& actor, const ActorPatch& patch);

/// The actor that `patch` describes, on top of the template of its kind if there is one.
[[nodiscard]] Actor instantiate(const ActorPatch& patch, const NameMap<ActorPatch>& templates);

}  // namespace bitstep
