#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>

namespace bitstep {

namespace detail {

__extension__ using Wide = __int128;

constexpr std::int64_t saturate(Wide value) {
    const auto narrow = static_cast<std::int64_t>(value);
    if (narrow == value) return narrow;
    return value < 0 ? INT64_MIN : INT64_MAX;
}

// Halves go away from zero, so that a mirrored world gives mirrored results.
constexpr Wide shift_rounded(Wide value, int bits) {
    return (value + (Wide{1} << (bits - 1)) - (value < 0 ? 1 : 0)) >> bits;
}

constexpr Wide divide_rounded(Wide dividend, Wide divisor) {
    const Wide half = (divisor < 0 ? -divisor : divisor) / 2;
    return (dividend < 0 ? dividend - half : dividend + half) / divisor;
}

#ifdef BITSTEP_GUEST
// A WebAssembly game has no 128-bit instructions, so the host does these ten times faster.
[[gnu::const]] std::int64_t multiply_in_host(std::int64_t a, std::int64_t b);
[[gnu::const]] std::int64_t divide_in_host(std::int64_t a, std::int64_t b);

constexpr bool are_constant(std::int64_t a, std::int64_t b) {
    return std::is_constant_evaluated() || (__builtin_constant_p(a) && __builtin_constant_p(b));
}
#endif

}  // namespace detail

/// A 64-bit number with 16 fraction bits. Products and quotients round to the nearest step, halves
/// away from zero. Every operation saturates, and x / 0 is the extreme of x's sign, or 0 for 0.
class Fixed {
public:
    static constexpr int fraction_bits = 16;
    static constexpr std::int64_t raw_one = std::int64_t{1} << fraction_bits;

    constexpr Fixed() = default;
    /// Integers convert implicitly. Floating point does not convert at all.
    template <std::integral Integer>
    constexpr Fixed(Integer whole) : raw_(detail::saturate(detail::Wide{whole} * raw_one)) {}

    static constexpr Fixed from_raw(std::int64_t raw) {
        Fixed value;
        value.raw_ = raw;
        return value;
    }
    static constexpr Fixed ratio(std::int64_t numerator, std::int64_t denominator) {
        return from_raw(numerator) / from_raw(denominator);
    }

    [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }
    [[nodiscard]] constexpr std::int64_t floor() const { return raw_ >> fraction_bits; }
    [[nodiscard]] constexpr std::int64_t round() const {
        return static_cast<std::int64_t>(detail::shift_rounded(raw_, fraction_bits));
    }

    friend constexpr Fixed operator+(Fixed a, Fixed b) {
        std::int64_t sum = 0;
        if (__builtin_add_overflow(a.raw_, b.raw_, &sum)) return extreme(a.raw_ < 0);
        return from_raw(sum);
    }
    friend constexpr Fixed operator-(Fixed a, Fixed b) {
        std::int64_t difference = 0;
        if (__builtin_sub_overflow(a.raw_, b.raw_, &difference)) return extreme(a.raw_ < 0);
        return from_raw(difference);
    }
    friend constexpr Fixed operator-(Fixed a) { return Fixed{} - a; }
    friend constexpr Fixed operator*(Fixed a, Fixed b) {
#ifdef BITSTEP_GUEST
        if (!detail::are_constant(a.raw_, b.raw_))
            return from_raw(detail::multiply_in_host(a.raw_, b.raw_));
#endif
        const detail::Wide product = detail::Wide{a.raw_} * b.raw_;
        return from_raw(detail::saturate(detail::shift_rounded(product, fraction_bits)));
    }
    friend constexpr Fixed operator/(Fixed a, Fixed b) {
#ifdef BITSTEP_GUEST
        if (!detail::are_constant(a.raw_, b.raw_))
            return from_raw(detail::divide_in_host(a.raw_, b.raw_));
#endif
        if (b.raw_ == 0) return a.raw_ == 0 ? a : extreme(a.raw_ < 0);
        const detail::Wide scaled = detail::Wide{a.raw_} * raw_one;
        return from_raw(detail::saturate(detail::divide_rounded(scaled, b.raw_)));
    }
    constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
    constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }

    friend constexpr bool operator==(Fixed, Fixed) = default;
    friend constexpr std::strong_ordering operator<=>(Fixed, Fixed) = default;

private:
    static constexpr Fixed extreme(bool negative) {
        return from_raw(negative ? INT64_MIN : INT64_MAX);
    }

    std::int64_t raw_ = 0;
};

constexpr Fixed abs(Fixed value) {
    return value < 0 ? -value : value;
}

/// The square root, rounded to the nearest step. It is 0 for a negative number.
[[nodiscard]] Fixed sqrt(Fixed value);

/// The shortest decimal that rounds back to the same step.
[[nodiscard]] std::string to_string(Fixed value);

inline namespace literals {

/// A plain decimal such as `0.25_fx`, rounded to the nearest step with no floating point.
consteval Fixed operator""_fx(const char* digits) {
    std::int64_t numerator = 0;
    std::int64_t denominator = 1;
    bool in_fraction = false;
    for (; *digits != '\0'; ++digits) {
        if (*digits == '.') {
            in_fraction = true;
        } else if (*digits >= '0' && *digits <= '9') {
            numerator = numerator * 10 + (*digits - '0');
            if (in_fraction) denominator *= 10;
        } else if (*digits != '\'') {
            __builtin_trap();  // Not a constant, so an exponent or a prefix fails to compile.
        }
    }
    return Fixed::ratio(numerator, denominator);
}

}  // namespace literals

}  // namespace bitstep
