#pragma once

#include "bitstep/world/actor.hpp"

namespace bitstep {

/// Sets a variable, or unsets it if `value` is empty.
void store_value(Values& values, const Text& name, Value value);
/// The same for each of `changes`.
void merge_values(Values& values, const Values& changes);

/// Gives `actor` every field that `patch` has, and the 2D position that its components need.
void apply_patch(Actor& actor, const ActorPatch& patch);

/// The template of the patch's kind, or null.
[[nodiscard]] const ActorPatch* find_template(const ActorPatch& patch,
                                              const NameMap<ActorPatch>& templates);

/// The actor that `patch` describes, on top of the template of its kind if there is one.
[[nodiscard]] Actor instantiate(const ActorPatch& patch, const NameMap<ActorPatch>& templates);

}  // namespace bitstep
