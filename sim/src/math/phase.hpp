#pragma once

#include <cstdint>

namespace bitstep {

/// An angle as a fraction of a whole turn, which is 2^64, so that it wraps by itself.
using Phase = std::uint64_t;

inline constexpr Phase quarter_turn = Phase{1} << 62;

/// The phase of `radians / 2^fraction_bits`, for 16 to 48 fraction bits.
[[nodiscard]] Phase phase_of(std::int64_t radians, int fraction_bits);

/// With `unit_bits` fraction bits, and within 0.6 of the last of them.
[[nodiscard]] std::int64_t unit_sin(Phase phase);
[[nodiscard]] inline std::int64_t unit_cos(Phase phase) {
    return unit_sin(phase + quarter_turn);
}

}  // namespace bitstep
