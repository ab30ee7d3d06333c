#pragma once

#include "bitstep/collision/collider.hpp"

namespace bitstep::kit {

/// Where a moving actor touches another actor's collider.
struct Contact {
    ColliderRef target;
    Vec3 point;
    /// Points out of `target`.
    Vec3 normal;
    bool operator==(const Contact&) const = default;
};

}  // namespace bitstep::kit
