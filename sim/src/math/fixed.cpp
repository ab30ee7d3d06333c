#include "bitstep/math/fixed.hpp"

#include "math/integer.hpp"

namespace bitstep {
namespace {

// The fewest digits after the point that round back to `steps`, which is from 1 to 65,535.
std::string fraction_digits(std::int64_t steps) {
    for (std::int64_t scale = 10;; scale *= 10) {
        const std::int64_t digits = round_off(steps * scale, Fixed::fraction_bits);
        if (Fixed::ratio(digits, scale).raw() != steps) continue;
        return std::to_string(scale + digits).substr(1);  // The leading 1 keeps the zeros.
    }
}

}  // namespace

Fixed sqrt(Fixed value) {
    if (value <= 0) return 0;
    const auto square = static_cast<UnsignedWide>(value.raw()) << Fixed::fraction_bits;
    return Fixed::from_raw(static_cast<std::int64_t>(rounded_sqrt(square)));
}

std::string to_string(Fixed value) {
    const std::uint64_t size = unsigned_magnitude(value.raw());
    const auto steps = static_cast<std::int64_t>(size % Fixed::raw_one);
    std::string text = value < 0 ? "-" : "";
    text += std::to_string(size >> Fixed::fraction_bits);
    if (steps != 0) text += '.' + fraction_digits(steps);
    return text;
}

}  // namespace bitstep
