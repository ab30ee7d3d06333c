// What the broad phase reads about a collider at random, many times a tick. It fills 16 bytes, so
// that those of a large world stay in the cache.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "bitstep/limits.hpp"
#include "collision/broad/bounds.hpp"

namespace bitstep::broad {

/// The index of a collider's tree: a sum of the first two, which is 0 if still and compact.
using Kind = std::uint8_t;
inline constexpr Kind moving = 1;
inline constexpr Kind slanted = 2;
inline constexpr Kind absent = 4;

/// A box as its centre, and how far it reaches each way from there, in steps.
struct Extent {
    Int3 centre;
    Int3 reach;

    static Int3 in_steps(const Int3& raw) {
        return {raw[0] >> step_bits, raw[1] >> step_bits, raw[2] >> step_bits};
    }
    static Extent of(const Solid& solid) {
        return {in_steps(solid.centre), in_steps(bounding_half_extents(solid)) + Int3{1, 1, 1}};
    }

    [[nodiscard]] Bounds bounds() const {
        const auto side = [this](std::size_t axis, std::int64_t sign) {
            return on_grid(centre[axis] + sign * reach[axis]);
        };
        return {{side(0, -1), side(1, -1), side(2, -1)}, {side(0, 1), side(1, 1), side(2, 1)}};
    }
};

/// Where the centre of an extent can go while the extent stays in a box, and the centre within
/// `position_max`. The default is nowhere.
class Leeway {
public:
    Leeway() = default;
    Leeway(const Extent& extent, const Bounds& box) {
        set_axis(0, extent, box);
        set_axis(1, extent, box);
        set_axis(2, extent, box);
    }

    [[nodiscard]] bool allows(const Int3& centre) const {
        const auto along = [&](std::size_t axis) {
            return static_cast<std::uint64_t>(centre[axis] - first_[axis]) < count_[axis];
        };
        return along(0) && along(1) && along(2);
    }

private:
    void set_axis(std::size_t axis, const Extent& extent, const Bounds& box) {
        constexpr std::int64_t edge = position_max.raw() >> step_bits;
        const std::int64_t first = std::max(box.low[axis] + extent.reach[axis], -edge);
        const std::int64_t last = std::min(box.high[axis] - extent.reach[axis], edge - 1);
        first_[axis] = static_cast<std::int32_t>(first);
        count_[axis] = static_cast<std::uint32_t>(std::max<std::int64_t>(last - first + 1, 0));
    }

    std::array<std::int32_t, 3> first_{};
    std::array<std::uint32_t, 3> count_{};
};

/// A collider's present extent in 16 bits a number, with its flags in the gaps. The centre wraps
/// around, which can only make two colliders seem nearer, and the longest reach spans everything.
struct alignas(16) Proxy {
    static constexpr std::uint16_t reach_max = INT16_MAX;

    std::array<std::uint16_t, 3> centre{};
    Kind kind = absent;
    /// The pairs that were found for it no longer hold.
    bool is_stale = false;
    std::array<std::uint16_t, 3> reach{};
    /// Its tree does not yet hold it under its filed box.
    bool is_unfiled : 1 = false;
    /// More than its centre may have changed since it last went stale.
    bool has_turned : 1 = false;
    bool has_moved_lately = false;

    void set_centre(const Int3& steps) {
        centre = {static_cast<std::uint16_t>(steps[0]), static_cast<std::uint16_t>(steps[1]),
                  static_cast<std::uint16_t>(steps[2])};
    }
    void set_extent(const Extent& extent) {
        set_centre(extent.centre);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            reach[axis] =
                static_cast<std::uint16_t>(std::min<std::int64_t>(extent.reach[axis], reach_max));
        }
    }
};

/// False only if their extents are apart.
inline bool may_touch(const Proxy& a, const Proxy& b) {
    using Shorts [[gnu::vector_size(8)]] = std::uint16_t;
    static_assert(sizeof(Proxy) == 2 * sizeof(Shorts) && offsetof(Proxy, reach) == sizeof(Shorts));
    // The centres, then the reaches. The fourth lane of each holds flags.
    Shorts of_a[2], of_b[2];
    std::memcpy(of_a, &a, sizeof a);
    std::memcpy(of_b, &b, sizeof b);
    const Shorts ahead = of_a[0] - of_b[0];
    const Shorts behind = of_b[0] - of_a[0];
    const Shorts reach = (of_a[1] + of_b[1]) | Shorts{0, 0, 0, UINT16_MAX};
    return reinterpret_cast<std::uint64_t>((ahead <= reach) | (behind <= reach)) == UINT64_MAX;
}

}  // namespace bitstep::broad
