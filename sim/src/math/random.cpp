#include "bitstep/math/random.hpp"

#include "math/integer.hpp"

namespace bitstep {

std::uint64_t Random::next() {
    state_ += 0x9e3779b97f4a7c15;
    std::uint64_t mixed = state_;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

std::int64_t Random::integer(std::int64_t low, std::int64_t high) {
    if (high < low) return low;
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t count = static_cast<std::uint64_t>(high) - first + 1;
    if (count == 0) return static_cast<std::int64_t>(next());  // All 2^64 values.
    // Lemire's method: the result is the high half of draw * count. Rejecting 2^64 mod count of the
    // draws makes every result equally likely.
    for (;;) {
        const UnsignedWide product = UnsignedWide{next()} * count;
        const auto fraction = static_cast<std::uint64_t>(product);
        if (fraction >= count || fraction >= (0 - count) % count) {
            return static_cast<std::int64_t>(first + static_cast<std::uint64_t>(product >> 64));
        }
    }
}

}  // namespace bitstep
