#include "state/ranges.hpp"

namespace bitstep::internal {

Status check_integer(std::int64_t value, Range range) {
    if (value >= range.min && value <= range.max) return {};
    return Error{"expected an integer from " + std::to_string(range.min) + " to " +
                 std::to_string(range.max) + ", not " + std::to_string(value)};
}

Status check_range(Fixed value, Range range) {
    if (value.raw() >= range.min && value.raw() <= range.max) return {};
    const std::string lowest = to_string(Fixed::from_raw(range.min));
    const std::string expected =
        range.min == 1 ? "a positive number up" : "a number from " + lowest;
    return Error{"expected " + expected + " to " + to_string(Fixed::from_raw(range.max)) +
                 ", not " + to_string(value)};
}

Status check_range(const Vec3& value, Range range) {
    return check_each(std::array{value.x, value.y, value.z},
                      [range](Fixed coordinate) { return check_range(coordinate, range); });
}

Status check_range(Glyph glyph, Range /*range*/) {
    if (is_glyph(glyph)) return {};
    return Error{"expected one character"};
}

}  // namespace bitstep::internal
