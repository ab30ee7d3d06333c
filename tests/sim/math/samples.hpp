#pragma once

#include <cstdint>

#include "bitstep/math/quat.hpp"
#include "bitstep/math/random.hpp"

namespace bitstep {

inline constexpr Fixed one_step = Fixed::from_raw(1);
inline constexpr Fixed fixed_most = Fixed::from_raw(INT64_MAX);
inline constexpr Fixed fixed_least = Fixed::from_raw(INT64_MIN);

/// Of either sign, and as likely to have few significant bits as `bits`.
inline Fixed any_fixed(Random& random, int bits = 63) {
    const auto full = static_cast<std::int64_t>(random.next());
    return Fixed::from_raw(full >> random.integer(63 - bits, 62));
}

inline Vec3 any_vec3(Random& random, int bits = 63) {
    return {any_fixed(random, bits), any_fixed(random, bits), any_fixed(random, bits)};
}

}  // namespace bitstep
