// What the 2D and the 3D half of `World::explain_pair` share.
#pragma once

#include <optional>

#include "bitstep/world/world.hpp"

namespace bitstep {

/// The verdict on a pair whose `a`, `b` and `response` are filled in.
[[nodiscard]] Verdict verdict_on(const World& world, const PairExplanation& pair, bool are_enabled,
                                 bool are_in_contact);

/// Explains the two actors' 2D colliders, if both have one.
[[nodiscard]] std::optional<PairExplanation> explain_2d(const World& world, ActorId a, ActorId b);

}  // namespace bitstep
