#include "decimal.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace bitstep::json {
namespace {

// Below this many steps a double's error is less than any decimal's margin to the next step.
constexpr std::uint64_t surely_carried = std::uint64_t{1} << 42;

struct DecimalFraction {
    std::uint64_t numerator = 0;
    /// A power of ten.
    std::uint64_t denominator = 1;
};

DecimalFraction shortest_fraction(std::uint64_t steps, int bits) {
    const std::uint64_t half = std::uint64_t{1} << (bits - 1);
    for (std::uint64_t power = 1;; power *= 10) {
        const std::uint64_t exact = steps * power;
        const std::uint64_t nearest = (exact + half) >> bits;
        const std::uint64_t back = nearest << bits;
        const std::uint64_t miss = back > exact ? back - exact : exact - back;
        if (2 * miss < power) return {nearest, power};
    }
}

bool rounds_back_through_double(std::uint64_t magnitude, int bits, DecimalFraction fraction) {
    const detail::Wide digits =
        detail::Wide{magnitude >> bits} * fraction.denominator + fraction.numerator;
    if (digits > safe_integer_max) return false;
    // Both operands are exact, so the quotient is the double that a reader would get.
    const double read = static_cast<double>(digits) / static_cast<double>(fraction.denominator);
    return static_cast<detail::Wide>(std::round(std::ldexp(read, bits))) == magnitude;
}

bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

}  // namespace

Decimal::Decimal(std::int64_t raw, int fraction_bits) {
    const auto bits = static_cast<std::uint64_t>(raw);
    const std::uint64_t magnitude = raw < 0 ? 0 - bits : bits;
    const std::uint64_t whole = magnitude >> fraction_bits;
    const DecimalFraction fraction =
        shortest_fraction(magnitude - (whole << fraction_bits), fraction_bits);

    char* at = text_.data();
    char* const end = at + text_.size();
    if (raw < 0) *at++ = '-';
    at = std::to_chars(at, end, whole).ptr;
    if (fraction.numerator != 0) {
        // Adding the denominator keeps the leading zeros, behind a 1 that makes way for the point.
        char* const point = at;
        at = std::to_chars(at, end, fraction.denominator + fraction.numerator).ptr;
        *point = '.';
    }
    size_ = static_cast<std::size_t>(at - text_.data());
    survives_double_ = magnitude < surely_carried ||
                       rounds_back_through_double(magnitude, fraction_bits, fraction);
}

std::optional<Fixed> parse_decimal(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative) text.remove_prefix(1);
    const std::size_t point = text.find('.');
    const std::string_view whole = text.substr(0, point);
    const std::string_view fraction = point == text.npos ? "0" : text.substr(point + 1);
    if (!is_digits(whole) || !is_digits(fraction) || whole.size() > 15) return std::nullopt;

    detail::Wide digits = 0;
    detail::Wide power = 1;
    for (const char digit : whole) digits = digits * 10 + (digit - '0');
    // Half a step has 17 decimal places, so later ones cannot change the rounding.
    for (const char digit : fraction.substr(0, Fixed::fraction_bits + 1)) {
        digits = digits * 10 + (digit - '0');
        power *= 10;
    }
    const detail::Wide raw =
        detail::divide_rounded((negative ? -digits : digits) * Fixed::raw_one, power);
    if (raw != detail::saturate(raw)) return std::nullopt;
    return Fixed::from_raw(detail::saturate(raw));
}

bool may_need_string(Fixed value) {
    return static_cast<std::uint64_t>(abs(value).raw()) >= surely_carried;
}

}  // namespace bitstep::json
