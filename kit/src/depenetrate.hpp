#pragma once

#include <vector>

#include "mover.hpp"

namespace bitstep::kit {

struct Depenetration {
    /// A position outside the scenery, or the starting position if there is no way out.
    Vec3 position;
    /// The surfaces that pushed, or tried to.
    std::vector<Contact> contacts;
    /// The depth of the deepest penetration that is left, or 0.
    Fixed depth_left;
};

/// Finds a nearby position at which the mover penetrates no scenery. Buried faces never push, and
/// the way out never leads through other scenery.
Depenetration depenetrate(const Mover& mover, const Vec3& from, const ActorFilter& is_scenery);

}  // namespace bitstep::kit
