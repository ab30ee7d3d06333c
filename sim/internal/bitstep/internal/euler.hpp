#pragma once

#include "bitstep/math/quat.hpp"

namespace bitstep::internal {

/// The rotation Y * X * Z of Euler angles in degrees: about Z first, then X, then Y.
[[nodiscard]] Quat from_euler_degrees(const Vec3& degrees);

}  // namespace bitstep::internal
