#pragma once

#include "bitstep/collision/collider.hpp"

namespace bitstep::internal {

/// Whether the collider is a box whose corners `scale` turns noticeably away from right angles.
[[nodiscard]] bool is_sheared(const Collider& collider, const Vec3& scale);

}  // namespace bitstep::internal
