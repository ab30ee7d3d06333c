#include "bitstep/movement/overlap.hpp"

#include <cstdint>

#include "support/catch.hpp"

using namespace bitstep;

namespace {

constexpr std::int32_t least = INT32_MIN;
constexpr std::int32_t most = INT32_MAX;

}  // namespace

TEST_CASE("rectangles are half-open") {
    const Rect rect{0, 0, 10, 10};
    CHECK(overlaps(rect, Rect{9, 9, 5, 5}));
    CHECK(overlaps(rect, Rect{2, 2, 1, 1}));
    CHECK(overlaps(rect, Rect{-5, 4, 20, 1}));
    CHECK_FALSE(overlaps(rect, Rect{10, 0, 5, 5}));
    CHECK_FALSE(overlaps(rect, Rect{0, -5, 5, 5}));
    CHECK(overlaps(Point{0, 0}, rect));
    CHECK(overlaps(Point{9, 9}, rect));
    CHECK_FALSE(overlaps(Point{10, 9}, rect));
    CHECK_FALSE(overlaps(Point{9, 10}, rect));
    CHECK_FALSE(overlaps(Point{-1, 0}, rect));
}

TEST_CASE("circles are closed") {
    CHECK(overlaps(Circle{0, 0, 2}, Circle{3, 4, 3}));
    CHECK_FALSE(overlaps(Circle{0, 0, 2}, Circle{3, 4, 2}));
    CHECK(overlaps(Point{3, -4}, Circle{0, 0, 5}));
    CHECK_FALSE(overlaps(Point{4, -4}, Circle{0, 0, 5}));
    CHECK(overlaps(Point{7, 7}, Circle{7, 7, 0}));
}

TEST_CASE("a circle may touch a rectangle's left and top, but must enter its right and bottom") {
    const Rect rect{0, 0, 10, 10};
    CHECK(overlaps(rect, Circle{-5, 5, 5}));
    CHECK(overlaps(rect, Circle{-3, -4, 5}));
    CHECK_FALSE(overlaps(rect, Circle{-4, -4, 5}));
    CHECK_FALSE(overlaps(rect, Circle{15, 5, 5}));
    CHECK_FALSE(overlaps(rect, Circle{5, 15, 5}));
    CHECK_FALSE(overlaps(rect, Circle{13, 14, 5}));
    CHECK(overlaps(rect, Circle{13, 13, 5}));
    CHECK(overlaps(rect, Circle{5, 5, 100}));
    for (std::int32_t x = -1; x <= 11; ++x) {
        CHECK(overlaps(rect, Circle{x, 3, 0}) == overlaps(Point{x, 3}, rect));
    }
}

TEST_CASE("shapes with no area or a negative radius overlap nothing") {
    const Rect rect{0, 0, 10, 10};
    for (const Rect& empty : {Rect{5, 5, 0, 1}, Rect{5, 5, 1, -1}, Rect{5, 5, least, least}}) {
        CHECK_FALSE(overlaps(rect, empty));
        CHECK_FALSE(overlaps(empty, rect));
        CHECK_FALSE(overlaps(Point{5, 5}, empty));
        CHECK_FALSE(overlaps(empty, Circle{5, 5, 9}));
    }
    CHECK_FALSE(overlaps(Circle{0, 0, -1}, Circle{0, 0, 9}));
    CHECK_FALSE(overlaps(rect, Circle{5, 5, -1}));
    CHECK_FALSE(overlaps(Point{0, 0}, Circle{0, 0, least}));
}

TEST_CASE("rectangles are exact at the ends of the 32-bit range") {
    const Rect beyond{most, most, most, most};
    const Rect negative{least, least, most, most};
    CHECK(overlaps(beyond, Rect{1, 1, most, most}));
    CHECK_FALSE(overlaps(beyond, Rect{0, 0, most, most}));
    CHECK_FALSE(overlaps(beyond, negative));
    CHECK(overlaps(Point{most, most}, beyond));
    CHECK_FALSE(overlaps(Point{least, least}, beyond));
    CHECK(overlaps(Point{-2, least}, negative));
    CHECK_FALSE(overlaps(Point{-1, least}, negative));
}

TEST_CASE("circles are exact at the ends of the 32-bit range") {
    CHECK(overlaps(Circle{least + 1, 0, most}, Circle{most, 0, most}));
    CHECK_FALSE(overlaps(Circle{least, 0, most}, Circle{most, 0, most}));
    CHECK_FALSE(overlaps(Circle{least + 1, 0, most}, Circle{most, 1, most}));
    // The squared distance here is just over 2^64, and would wrap to almost nothing.
    CHECK_FALSE(overlaps(Circle{least, 0, most}, Circle{most, 92'682, most}));
    CHECK_FALSE(overlaps(Point{least, 0}, Circle{most, 92'682, most}));
    CHECK_FALSE(overlaps(Rect{most, 92'682, most, most}, Circle{least, 0, most}));
    CHECK_FALSE(overlaps(Point{least, least}, Circle{most, most, most}));
    CHECK(overlaps(Point{-1, least}, Circle{least, least, most}));
    CHECK_FALSE(overlaps(Point{-1, least + 1}, Circle{least, least, most}));
    CHECK(overlaps(Rect{most, 0, most, 1}, Circle{0, 0, most}));
    CHECK_FALSE(overlaps(Rect{most, 1, most, 1}, Circle{0, 0, most}));
}
