#include "bitstep/movement/overlap.hpp"

#include <algorithm>

#include "bitstep/math/fixed.hpp"
#include "movement/aabb2d.hpp"

namespace bitstep {

namespace {

// Each difference takes 34 bits, so the sum of their squares does not fit in 64.
detail::Wide squared_length(std::int64_t x, std::int64_t y) {
    return detail::Wide{x} * x + detail::Wide{y} * y;
}

bool has_area(const Rect& rect) {
    return rect.w > 0 && rect.h > 0;
}

}  // namespace

bool overlaps(const Rect& a, const Rect& b) {
    return has_area(a) && has_area(b) && movement::Aabb2d::of(a).overlaps(movement::Aabb2d::of(b));
}

bool overlaps(const Point& point, const Rect& rect) {
    return overlaps(Rect{point.x, point.y, 1, 1}, rect);
}

bool overlaps(const Circle& a, const Circle& b) {
    if (a.r < 0 || b.r < 0) return false;
    const auto apart = squared_length(std::int64_t{a.x} - b.x, std::int64_t{a.y} - b.y);
    return apart <= squared_length(std::int64_t{a.r} + b.r, 0);
}

bool overlaps(const Rect& rect, const Circle& circle) {
    if (!has_area(rect) || circle.r < 0) return false;
    const auto box = movement::Aabb2d::of(rect);
    const auto x = std::clamp<std::int64_t>(circle.x, box.low[0], box.high[0]);
    const auto y = std::clamp<std::int64_t>(circle.y, box.low[1], box.high[1]);
    const auto apart = squared_length(x - circle.x, y - circle.y);
    const auto reach = squared_length(circle.r, 0);
    // The right and bottom edges are not part of the rectangle, so touching them is not enough.
    return x == box.high[0] || y == box.high[1] ? apart < reach : apart <= reach;
}

bool overlaps(const Point& point, const Circle& circle) {
    return overlaps(Circle{point.x, point.y, 0}, circle);
}

}  // namespace bitstep
