#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "movement/bounds.hpp"
#include "movement/things.hpp"

namespace bitstep::movement {

/// The vertical speed after gravity.
inline std::int32_t fallen(const Thing& thing) {
    const std::int64_t fastest = thing.max_fall > 0 ? thing.max_fall : INT32_MAX;
    const std::int64_t sum = std::int64_t{thing.speed[y_axis]} + thing.gravity;
    const auto capped =
        static_cast<std::int32_t>(std::clamp<std::int64_t>(sum, -INT32_MAX, fastest));
    return thing.policy == Policy::platformer ? capped : thing.speed[y_axis];
}

/// The move that a body would make if nothing were in its way.
struct Stride {
    std::array<std::int32_t, 2> speed{};
    Offset pixels{};
    std::array<std::int32_t, 2> remainder{};

    static Stride of(const Thing& thing) {
        const std::array speed{thing.speed[x_axis], fallen(thing)};
        const std::int64_t x = std::int64_t{thing.remainder[x_axis]} + speed[x_axis];
        const std::int64_t y = std::int64_t{thing.remainder[y_axis]} + speed[y_axis];
        return {speed,
                {x / Fixed::raw_one, y / Fixed::raw_one},
                {static_cast<std::int32_t>(x % Fixed::raw_one),
                 static_cast<std::int32_t>(y % Fixed::raw_one)}};
    }
};

}  // namespace bitstep::movement
