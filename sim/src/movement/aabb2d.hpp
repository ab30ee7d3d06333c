#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "bitstep/movement/overlap.hpp"

namespace bitstep::movement {

/// A position plus an offset plus a size does not fit in 32 bits.
using Pixels = std::int64_t;

inline constexpr std::size_t x_axis = 0;
inline constexpr std::size_t y_axis = 1;

/// A displacement, indexed by axis.
using Offset = std::array<Pixels, 2>;

/// One of the four directions of travel.
struct Heading {
    std::size_t axis = x_axis;
    /// 1 or -1.
    Pixels sign = 1;

    [[nodiscard]] constexpr std::size_t across() const { return 1 - axis; }
    [[nodiscard]] constexpr Offset times(Pixels distance) const {
        return axis == x_axis ? Offset{sign * distance, 0} : Offset{0, sign * distance};
    }
    bool operator==(const Heading&) const = default;
};

inline constexpr Heading upward{y_axis, -1};
inline constexpr Heading downward{y_axis, 1};

/// A half-open 2D AABB, indexed by axis.
struct Aabb2d {
    std::array<Pixels, 2> low{};
    std::array<Pixels, 2> high{};

    static Aabb2d of(const Rect& rect) {
        return {{rect.x, rect.y}, {Pixels{rect.x} + rect.w, Pixels{rect.y} + rect.h}};
    }

    [[nodiscard]] bool overlaps(const Aabb2d& other) const {
        // All four differences must be negative. One branch replaces four unpredictable ones.
        return ((low[0] - other.high[0]) & (other.low[0] - high[0]) & (low[1] - other.high[1]) &
                (other.low[1] - high[1])) < 0;
    }
    [[nodiscard]] bool contains(const Aabb2d& other) const {
        return low[0] <= other.low[0] && other.high[0] <= high[0] && low[1] <= other.low[1] &&
               other.high[1] <= high[1];
    }

    bool operator==(const Aabb2d&) const = default;

    // These three are measured along `heading`, so that one formula serves all four headings.

    [[nodiscard]] Pixels front(Heading heading) const {
        return heading.sign > 0 ? high[heading.axis] : -low[heading.axis];
    }
    [[nodiscard]] Pixels back(Heading heading) const {
        return heading.sign > 0 ? low[heading.axis] : -high[heading.axis];
    }
    [[nodiscard]] Pixels twice_centre(Heading heading) const {
        return heading.sign * (low[heading.axis] + high[heading.axis]);
    }

    /// The strip that the rectangle sweeps between `from` and `to`, which are measured like
    /// `front`.
    [[nodiscard]] Aabb2d lane(Heading heading, Pixels from, Pixels to) const {
        Aabb2d part = *this;
        part.low[heading.axis] = heading.sign > 0 ? from : -to;
        part.high[heading.axis] = heading.sign > 0 ? to : -from;
        return part;
    }
    [[nodiscard]] Aabb2d row_above() const { return {{low[0], low[1] - 1}, {high[0], low[1]}}; }
    [[nodiscard]] Aabb2d row_below() const { return {{low[0], high[1]}, {high[0], high[1] + 1}}; }
    [[nodiscard]] Aabb2d shifted(const Offset& by) const {
        return {{low[0] + by[0], low[1] + by[1]}, {high[0] + by[0], high[1] + by[1]}};
    }
    /// The swept AABB: the smallest one that contains this rectangle before and after the move.
    [[nodiscard]] Aabb2d swept_by(const Offset& by) const {
        // Uses masks because min and max compile to branches on the direction.
        const Offset negative{by[0] >> 63, by[1] >> 63};
        return {{low[0] + (by[0] & negative[0]), low[1] + (by[1] & negative[1])},
                {high[0] + (by[0] & ~negative[0]), high[1] + (by[1] & ~negative[1])}};
    }
    [[nodiscard]] Aabb2d grown(Pixels margin) const {
        return {{low[0] - margin, low[1] - margin}, {high[0] + margin, high[1] + margin}};
    }
};

}  // namespace bitstep::movement
