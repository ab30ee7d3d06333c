// The narrow phase sees a pair from its first solid's frame, in fine lengths (`fine_bits_for`).
// Only that change of frame rounds much. What follows is exact or nearly so, and therefore gives
// the true answer for a pair that has barely moved, however nearly parallel or touching it is.
#pragma once

#include <array>
#include <cstdint>

#include "collision/geometry/core.hpp"

namespace bitstep {

struct LocalPair {
    Int3 half_a;
    Int3 half_b;
    std::int64_t radius_a = 0;
    std::int64_t radius_b = 0;
    /// The centre of `b`.
    Int3 offset;
    /// A depth of no more than this is rounding noise, and counts as touching.
    std::int64_t slack = 0;
};

struct LocalContact {
    Int3 normal;
    std::int64_t depth = 0;
    Int3 point;
};

/// The verdict on a pair that lies apart along `direction`, which has any length and either sign.
constexpr bool apart_along(const Int3& direction, LocalContact* contact) {
    if (contact != nullptr) contact->normal = direction;
    return false;
}

// Each returns whether the pair penetrates. Unless `contact` is null, it then writes all of it, and
// otherwise just the normal, as `apart_along` does.

/// `b` is a sphere.
bool collide_with_sphere(const LocalPair& pair, LocalContact* contact);
/// `b` is a capsule along the unit vector `axis`.
bool collide_with_capsule(const LocalPair& pair, const Int3& axis, LocalContact* contact);
/// Both are boxes, and `b` has these axes.
bool collide_boxes(const LocalPair& pair, const std::array<Int3, 3>& axes, LocalContact* contact);

}  // namespace bitstep
