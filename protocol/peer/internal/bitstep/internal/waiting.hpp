#pragma once

#include <algorithm>
#include <chrono>

namespace bitstep::internal {

/// A caller may give a duration's `max()` for "no limit", which would overflow a clock.
template <class Duration>
constexpr Duration bounded_wait(Duration wait) {
    return std::min<Duration>(wait, std::chrono::years{1});
}

}  // namespace bitstep::internal
