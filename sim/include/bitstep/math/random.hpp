#pragma once

#include <cstdint>

#include "bitstep/math/fixed.hpp"

namespace bitstep {

/// The splitmix64 generator. Its whole state is one number, which starts as the seed.
class Random {
public:
    constexpr explicit Random(std::uint64_t state) : state_(state) {}

    [[nodiscard]] constexpr std::uint64_t state() const { return state_; }

    std::uint64_t next();
    /// Uniform from `low` to `high`, both included. It is `low` if `high` is less.
    std::int64_t integer(std::int64_t low, std::int64_t high);
    Fixed fixed(Fixed low, Fixed high) { return Fixed::from_raw(integer(low.raw(), high.raw())); }

private:
    std::uint64_t state_;
};

}  // namespace bitstep
