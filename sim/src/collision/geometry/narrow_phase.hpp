// The narrow phase. Shapes may be any distance apart. Swapping them can change the last bits and
// the choice among ties, so callers put each pair in a fixed order first.
#pragma once

#include "collision/geometry/convex.hpp"

namespace bitstep {

/// Returns whether the shapes penetrate, and writes `manifold`, from `a` toward `b`, only if they
/// do.
[[nodiscard]] bool collide(const Convex& a, const Convex& b, Manifold& manifold);

/// The same. If the shapes do not penetrate, `separating_axis` is an axis that probably separates
/// them, of any length and either sign.
[[nodiscard]] bool collide(const Convex& a, const Convex& b, Manifold& manifold,
                           Int3& separating_axis);

/// Exactly what `collide(a, b, ...)` returns, for less work.
[[nodiscard]] bool penetrates(const Convex& a, const Convex& b);

}  // namespace bitstep
