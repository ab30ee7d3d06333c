// World-aligned boxes on a grid of 1/512 unit, the finest on which the whole world fits 31 bits.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "collision/geometry/solid.hpp"

namespace bitstep::broad {

/// A raw length has this many more bits than a number of grid steps.
inline constexpr int step_bits = 7;
/// Beyond every collider, yet the difference of any two coordinates cannot overflow.
inline constexpr std::int32_t grid_max = 3 << 28;

constexpr std::int32_t on_grid(std::int64_t steps) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(steps, -grid_max, grid_max));
}

/// The step that holds a raw coordinate, or the last one in its direction.
constexpr std::int32_t step_of(std::int64_t raw) {
    return on_grid(raw >> step_bits);
}

/// Both ends are included.  The default is empty.
struct Bounds {
    static constexpr std::int32_t far = (1 << 30) - 1;
    std::array<std::int32_t, 3> low{far, far, far};
    std::array<std::int32_t, 3> high{-far, -far, -far};

    [[nodiscard]] std::int32_t size(std::size_t axis) const { return high[axis] - low[axis]; }
    [[nodiscard]] std::int32_t longest() const { return std::max({size(0), size(1), size(2)}); }
    [[nodiscard]] std::int32_t shortest() const { return std::min({size(0), size(1), size(2)}); }
};

}  // namespace bitstep::broad
