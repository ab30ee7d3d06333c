// Where a collider stands, given its actor's transform.
#pragma once

#include "bitstep/collision/shape.hpp"

namespace bitstep {

/// The shape at its final size, which saturates at the limits.
[[nodiscard]] Shape scaled_shape(const Shape& shape, const Vec3& scale);

/// From an actor's position to the centre of its collider. It saturates before it turns.
[[nodiscard]] Vec3 placed_offset(const Vec3& offset, const Vec3& scale, const Quat& rotation);

}  // namespace bitstep
