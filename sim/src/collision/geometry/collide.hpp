// The narrow phase. Solids may be any distance apart. Swapping them can change the last bits and
// the choice among ties, so callers put each pair in a fixed order first.
#pragma once

#include "collision/geometry/solid.hpp"

namespace bitstep {

/// Whether the solids penetrate. Only if so is `manifold` written, from `a` toward `b`.
[[nodiscard]] bool collide(const Solid& a, const Solid& b, Manifold& manifold);

/// The same. If they do not penetrate, `parting` is a hint: a vector of any length and either sign,
/// along which they most likely lie apart.
[[nodiscard]] bool collide(const Solid& a, const Solid& b, Manifold& manifold, Int3& parting);

/// Exactly what `collide(a, b, ...)` returns, for less work.
[[nodiscard]] bool penetrates(const Solid& a, const Solid& b);

}  // namespace bitstep
