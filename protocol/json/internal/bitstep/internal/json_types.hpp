// What JSON carries besides the simulation's own types.
#pragma once

#include <cstdint>
#include <vector>

#include "bitstep/collision/camera.hpp"
#include "bitstep/internal/fields.hpp"
#include "bitstep/json.hpp"
#include "bitstep/state/diff.hpp"

namespace bitstep::json {

/// A number that JSON spells as 16 hex digits.
struct Hash {
    std::uint64_t value = 0;
    bool operator==(const Hash&) const = default;
};

/// A length of 0 or more. One too long for `Fixed` reads as the longest, not as an error.
struct MaxDistance {
    Fixed value;
    bool operator==(const MaxDistance&) const = default;
};

/// A vector that is not zero and of which only the direction counts. It is scaled by a power of two
/// instead of being rounded to 16 fraction bits.
struct Direction {
    Vec3 value;
    bool operator==(const Direction&) const = default;
};

}  // namespace bitstep::json
