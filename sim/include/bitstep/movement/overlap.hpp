#pragma once

#include <cstdint>

namespace bitstep {

struct Point {
    std::int32_t x = 0;
    std::int32_t y = 0;
    bool operator==(const Point&) const = default;
};

/// (x, y) is the top left corner. It is half-open, so touching rectangles do not overlap.
struct Rect {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t w = 0;
    std::int32_t h = 0;
    bool operator==(const Rect&) const = default;
};

/// Closed: touching circles overlap.
struct Circle {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t r = 0;
    bool operator==(const Circle&) const = default;
};

/// Exact over the whole 32-bit range. A rectangle with no area, or a circle with a negative
/// radius, overlaps nothing.
[[nodiscard]] bool overlaps(const Rect& a, const Rect& b);
[[nodiscard]] bool overlaps(const Point& point, const Rect& rect);
[[nodiscard]] bool overlaps(const Circle& a, const Circle& b);
[[nodiscard]] bool overlaps(const Rect& rect, const Circle& circle);
[[nodiscard]] bool overlaps(const Point& point, const Circle& circle);

}  // namespace bitstep
