#pragma once

#include "bitstep/math/fixed.hpp"

namespace bitstep {

inline constexpr Fixed pi = 3.14159265_fx;

/// Angles are in radians. Each result is within one step (2^-16) of the true one.
[[nodiscard]] Fixed sin(Fixed radians);
[[nodiscard]] Fixed cos(Fixed radians);
/// From -pi to pi, and 0 at the origin.
[[nodiscard]] Fixed atan2(Fixed y, Fixed x);

}  // namespace bitstep
