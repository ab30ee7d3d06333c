#pragma once

#include <array>

#include "bitstep/math/quat.hpp"
#include "math/integer.hpp"

namespace bitstep {

/// The fraction bits of `rotation_axes`.
inline constexpr int rotation_bits = 2 * Quat::fraction_bits;

/// Where `rotation` takes X, Y and Z, to within 2^-52. The quaternion's slight excess of length
/// is divided out, so a quarter turn, whose components are inexact, still gives true axes.
constexpr std::array<Int3, 3> rotation_axes(const Quat& rotation) {
    const std::int64_t x = rotation.raw()[0];
    const std::int64_t y = rotation.raw()[1];
    const std::int64_t z = rotation.raw()[2];
    const std::int64_t w = rotation.raw()[3];
    constexpr std::int64_t one = std::int64_t{1} << rotation_bits;
    const std::int64_t excess = x * x + y * y + z * z + w * w - one;
    // This near to 1, dividing by 1 + excess is multiplying by 1 - excess.
    const auto twice = [excess](std::int64_t v) { return 2 * (v - (((v >> 32) * excess) >> 28)); };
    return {Int3{one - twice(y * y + z * z), twice(x * y + z * w), twice(x * z - y * w)},
            Int3{twice(x * y - z * w), one - twice(x * x + z * z), twice(y * z + x * w)},
            Int3{twice(x * z + y * w), twice(y * z - x * w), one - twice(x * x + y * y)}};
}

}  // namespace bitstep
