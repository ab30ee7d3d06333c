#include "bitstep/math/trig.hpp"

#include "math/integer.hpp"
#include "math/rotation.hpp"

namespace bitstep {
namespace {

// 2^112 / (2 pi). This precision keeps even the largest angle exact to 2^-64 turns.
constexpr UnsignedWide turns_per_radian = UnsignedWide{0x28be60db9391} << 64 | 0x54a7f09d5f47d4d;

constexpr int series_bits = 60;
constexpr std::int64_t series_one = std::int64_t{1} << series_bits;
constexpr std::int64_t series_half_pi = 0x1921fb54442d1846;

// The Taylor series of sin(x) / x in powers of x^2, highest first. Up to pi / 2, the next term
// would add less than 2^-37.
constexpr std::array<std::int64_t, 8> sine_series = [] {
    std::array<std::int64_t, 8> terms{};
    std::int64_t term = series_one;
    for (std::size_t n = 1; n <= terms.size(); ++n) {
        terms[terms.size() - n] = term;
        term /= -static_cast<std::int64_t>(2 * n * (2 * n + 1));
    }
    return terms;
}();

std::int64_t series_product(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>((Wide{a} * b) >> series_bits);
}

Fixed fixed_from_unit(std::int64_t value) {
    const Wide raw = detail::shift_rounded(value, unit_bits - Fixed::fraction_bits);
    return Fixed::from_raw(static_cast<std::int64_t>(raw));
}

}  // namespace

BinaryAngle to_binary_angle(std::int64_t radians, int fraction_bits) {
    const UnsignedWide factor = turns_per_radian >> (fraction_bits - Fixed::fraction_bits);
    const auto binary_angle =
        static_cast<BinaryAngle>((unsigned_magnitude(radians) * factor) >> 64);
    return radians < 0 ? 0 - binary_angle : binary_angle;
}

std::int64_t unit_sin(BinaryAngle binary_angle) {
    const BinaryAngle in_half = binary_angle % (2 * quarter_turn);
    const BinaryAngle in_quarter = std::min(in_half, 2 * quarter_turn - in_half);
    const std::int64_t x =
        series_product(static_cast<std::int64_t>(in_quarter / 4), series_half_pi);
    const std::int64_t square = series_product(x, x);
    std::int64_t sum = 0;
    for (const std::int64_t term : sine_series) sum = series_product(sum, square) + term;
    const std::int64_t size = round_off(series_product(sum, x), series_bits - unit_bits);
    return binary_angle == in_half ? size : -size;
}

Fixed sin(Fixed radians) {
    return fixed_from_unit(unit_sin(to_binary_angle(radians.raw(), Fixed::fraction_bits)));
}

Fixed cos(Fixed radians) {
    return fixed_from_unit(unit_cos(to_binary_angle(radians.raw(), Fixed::fraction_bits)));
}

Fixed atan2(Fixed y, Fixed x) {
    if (x == 0 && y == 0) return 0;
    const Int3 target = direction_of({x.raw(), y.raw(), 0});
    const std::int64_t eighth_turn = series_half_pi >> (series_bits - unit_bits + 1);
    // Adding the sine of the remaining error cubes the error: 0.79, 0.08, 0.0001 and then
    // negligible.
    std::int64_t angle = x < 0 ? 3 * eighth_turn : eighth_turn;
    for (int round = 0; round < 3; ++round) {
        const BinaryAngle binary_angle = to_binary_angle(angle, unit_bits);
        angle += round_off(
            magnitude(target[1]) * unit_cos(binary_angle) - target[0] * unit_sin(binary_angle),
            unit_bits);
    }
    return fixed_from_unit(y < 0 ? -angle : angle);
}

}  // namespace bitstep
