// World-aligned boxes on a grid of 1/512 unit, the finest on which the whole world fits 31 bits.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "collision/broad/lanes.hpp"
#include "collision/geometry/solid.hpp"

namespace bitstep::broad {

/// A raw length has this many more bits than a number of grid steps.
inline constexpr int step_bits = 7;
/// Beyond every collider, yet the difference of any two coordinates cannot overflow.
inline constexpr std::int32_t grid_max = 3 << 28;

/// The step that holds a raw coordinate, or the last one in its direction.
constexpr std::int32_t step_of(std::int64_t raw) {
    return static_cast<std::int32_t>(
        std::clamp<std::int64_t>(raw >> step_bits, -grid_max, grid_max));
}

/// Both ends are included. The fourth coordinate pads a vector and is 0. The default is empty.
struct alignas(32) Bounds {
    static constexpr std::int32_t far = (1 << 30) - 1;
    std::array<std::int32_t, 4> low{far, far, far, 0};
    std::array<std::int32_t, 4> high{-far, -far, -far, 0};

    [[nodiscard]] std::int32_t size(std::size_t axis) const { return high[axis] - low[axis]; }
    [[nodiscard]] std::int32_t longest() const { return std::max({size(0), size(1), size(2)}); }
    [[nodiscard]] std::int32_t shortest() const { return std::min({size(0), size(1), size(2)}); }
    bool operator==(const Bounds&) const = default;
};

inline bool overlap(const Bounds& a, const Bounds& b) {
    Lanes4 a_low, a_high, b_low, b_high;
    load(a_low, a.low);
    load(a_high, a.high);
    load(b_low, b.low);
    load(b_high, b.high);
    return !any_negative((a_high - b_low) | (b_high - a_low));
}

inline bool contains(const Bounds& outer, const Bounds& inner) {
    const auto slack = [&](std::size_t axis) {
        return (inner.low[axis] - outer.low[axis]) | (outer.high[axis] - inner.high[axis]);
    };
    return (slack(0) | slack(1) | slack(2)) >= 0;
}

inline Bounds bounds_of(const Solid& solid) {
    const Int3 half = bounding_half_extents(solid);
    const Int3 low = solid.centre - half;
    const Int3 high = solid.centre + half;
    return {{step_of(low[0]), step_of(low[1]), step_of(low[2]), 0},
            {step_of(high[0]), step_of(high[1]), step_of(high[2]), 0}};
}

}  // namespace bitstep::broad
