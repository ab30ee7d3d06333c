#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "math/integer.hpp"

namespace bitstep {

/// The largest integer whose square is at most `value`. Slow: it is for making tables.
consteval std::uint64_t floor_sqrt(std::uint64_t value) {
    std::uint64_t root = 0;
    for (std::uint64_t bit = std::uint64_t{1} << 31; bit != 0; bit >>= 1) {
        if ((root | bit) * (root | bit) <= value) root |= bit;
    }
    return root;
}

/// 1 / sqrt(x) with `unit_bits` fraction bits, for x = 128/512, 129/512, ... 1.
inline constexpr auto inverse_root_table = []() consteval {
    std::array<std::uint32_t, 385> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const UnsignedWide square = (UnsignedWide{512} << (2 * unit_bits)) / (128 + i);
        table[i] = static_cast<std::uint32_t>(floor_sqrt(static_cast<std::uint64_t>(square)));
    }
    return table;
}();

/// The square root of a positive number, and division by that root. It uses only multiplications,
/// because a 64-bit division is slower than all of them on many processors. Each result has a
/// relative error below 2^-33, is then rounded to the nearest, and must fit in 64 bits.
class SquareRoot {
public:
    constexpr explicit SquareRoot(std::uint64_t square)
        : half_shift_(std::countl_zero(square) / 2),
          mantissa_(square << (2 * half_shift_)),
          inverse_(inverse_root_of(mantissa_)) {}

    static constexpr SquareRoot of_wide(UnsignedWide square) {
        const auto high = static_cast<std::uint64_t>(square >> 64);
        const int dropped = (65 - std::countl_zero(high)) / 2;
        SquareRoot root{static_cast<std::uint64_t>(square >> (2 * dropped))};
        root.half_shift_ -= dropped;
        return root;
    }

    /// The root, which must be below 2^58.
    [[nodiscard]] constexpr std::int64_t value() const {
        return round_off(static_cast<std::int64_t>(high_product(mantissa_, inverse_)),
                         28 + half_shift_);
    }

    /// `x * unit_one / root`, for a square below 2^64 and an `x` of at most 2^27 roots.
    [[nodiscard]] constexpr std::int64_t divide(std::int64_t x) const {
        // Shifting first leaves the high half of the product, which needs no 128-bit shift.
        const Wide product = Wide{x << (half_shift_ + 3)} * static_cast<std::int64_t>(inverse_);
        return round_off(static_cast<std::int64_t>(product >> 64), 1);
    }
    [[nodiscard]] constexpr Int3 divide(const Int3& v) const {
        return {divide(v[0]), divide(v[1]), divide(v[2])};
    }

    /// `x * 2^bits / root`, for any square and any `x`, with `bits` up to `unit_bits`.
    [[nodiscard]] constexpr std::int64_t divide_wide(std::int64_t x, int bits = unit_bits) const {
        const Wide product = Wide{x} * static_cast<std::int64_t>(inverse_);
        return static_cast<std::int64_t>(detail::shift_rounded(product, 92 - bits - half_shift_));
    }

private:
    static constexpr std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
        return static_cast<std::uint64_t>((UnsignedWide{a} * b) >> 64);
    }

    // Takes x from 1/4 to 1 with 64 fraction bits, and returns 1 / sqrt(x) with 60. Interpolating
    // in the table gives 17 correct bits, and one step of Newton's method doubles them.
    static constexpr std::uint64_t inverse_root_of(std::uint64_t x) {
        const auto index = static_cast<std::size_t>(x >> 55) - 128;
        const std::uint64_t fall = inverse_root_table[index] - inverse_root_table[index + 1];
        const std::uint64_t guess = inverse_root_table[index] - ((fall * (x << 9 >> 32)) >> 32);
        const auto error =
            static_cast<std::int64_t>((std::uint64_t{1} << 60) - high_product(x, guess * guess));
        const std::int64_t step = (static_cast<std::int64_t>(guess) * (error >> 16)) >> 15;
        return (guess << 30) + static_cast<std::uint64_t>(step);
    }

    /// The square is `mantissa_ / 4^half_shift_`.
    int half_shift_;
    std::uint64_t mantissa_;
    std::uint64_t inverse_;
};

}  // namespace bitstep
