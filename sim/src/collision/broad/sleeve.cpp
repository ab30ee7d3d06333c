#include "collision/broad/sleeve.hpp"

#include <algorithm>
#include <utility>

namespace bitstep::broad {
namespace {

/// A solid is slanted if its box exceeds this many of its radii on two axes.
constexpr std::int64_t slant_ratio = 48;

Int3 point_of(const Sleeve::End& end) {
    return {end[0], end[1], end[2]};
}

Int3 run_of(const Sleeve& sleeve) {
    return point_of(sleeve.last) - point_of(sleeve.first);
}

/// Nearly the same direction, in at most 24 bits.
Int3 shortened(const Int3& v) {
    const int dropped = std::max(bits_in(v) - 24, 0);
    return {v[0] >> dropped, v[1] >> dropped, v[2] >> dropped};
}

}  // namespace

Sleeve sleeve_around(const Int3& first, const Int3& last, std::int64_t radius) {
    const auto end_at = [](const Int3& raw) {
        return Sleeve::End{step_of(raw[0]), step_of(raw[1]), step_of(raw[2])};
    };
    // The margin covers the rounding of the ends, and of the exact tests.
    return {end_at(first), end_at(last), (radius >> step_bits) + 4};
}

Sleeve sleeve_around(const Bounds& box) {
    Sleeve sleeve{.radius = 4};
    bool has_core = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool is_core = !has_core && box.size(axis) == box.longest();
        const std::int32_t inset = is_core ? 0 : box.size(axis) / 2;
        sleeve.first[axis] = box.low[axis] + inset;
        sleeve.last[axis] = box.high[axis] - inset;
        sleeve.radius += inset;
        has_core = has_core || is_core;
    }
    return sleeve;
}

Sleeve sleeve_around(std::span<const Sleeve> sleeves) {
    const auto aligned_ends = [&sleeves](const Sleeve& sleeve) {
        const bool is_reversed = wide_dot(run_of(sleeve), run_of(sleeves[0])) < 0;
        return is_reversed ? std::pair{point_of(sleeve.last), point_of(sleeve.first)}
                           : std::pair{point_of(sleeve.first), point_of(sleeve.last)};
    };
    Int3 first_sum;
    Int3 last_sum;
    for (const Sleeve& sleeve : sleeves) {
        const auto [first, last] = aligned_ends(sleeve);
        first_sum = first_sum + first;
        last_sum = last_sum + last;
    }
    Sleeve all;
    const auto count = static_cast<std::int64_t>(sleeves.size());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        all.first[axis] = static_cast<std::int32_t>(first_sum[axis] / count);
        all.last[axis] = static_cast<std::int32_t>(last_sum[axis] / count);
    }
    for (const Sleeve& sleeve : sleeves) {
        const auto [first, last] = aligned_ends(sleeve);
        const Int3 to_first = first - point_of(all.first);
        const Int3 to_last = last - point_of(all.last);
        const Wide farther = std::max(wide_dot(to_first, to_first), wide_dot(to_last, to_last));
        const auto reach = static_cast<std::int64_t>(rounded_sqrt(farther)) + 1 + sleeve.radius;
        // The cap holds the whole world, and keeps `may_meet` within its bits.
        all.radius = std::clamp(reach, all.radius, std::int64_t{1} << 32);
    }
    return all;
}

std::optional<Sleeve> sleeve_if_slanted(const Solid& solid, const Bounds& box) {
    const auto& half = solid.half;
    const std::int32_t longest = std::max(std::max(half[0], half[1]), half[2]);
    const std::int64_t radius = std::int64_t{solid.radius} + half[0] + half[1] + half[2] - longest;
    const std::int64_t middle_size =
        std::int64_t{box.size(0)} + box.size(1) + box.size(2) - box.longest() - box.shortest();
    if (middle_size << step_bits <= slant_ratio * radius) return std::nullopt;
    const auto core = static_cast<std::size_t>(std::ranges::find(half, longest) - half.begin());
    const Int3 reach = scaled(solid.axis(core), longest);
    return sleeve_around(solid.centre - reach, solid.centre + reach, radius);
}

[[gnu::noinline]] bool may_meet(const Sleeve& a, const Sleeve& b) {
    // Everything is doubled, to keep the centres whole.
    const Int3 run_a = run_of(a);
    const Int3 run_b = run_of(b);
    const Int3 between = ((point_of(b.first) - point_of(a.first)) << 1) + run_b - run_a;
    const Wide radii = Wide{2} * (a.radius + b.radius);
    // Any direction that parts them is proof, so it does not matter how these are rounded.
    const auto parted_along = [&](const Int3& direction) {
        const Int3 n = shortened(direction);
        const std::int64_t gap =
            magnitude(dot(n, between)) - magnitude(dot(n, run_a)) - magnitude(dot(n, run_b));
        return gap > 0 && Wide{gap} * gap > radii * radii * dot(n, n);
    };
    const auto away_from = [&between](const Int3& along) {
        return cross(along, shortened(cross(between, along)));
    };
    const Int3 along_a = shortened(run_a);
    const Int3 along_b = shortened(run_b);
    return !parted_along(cross(along_a, along_b)) && !parted_along(away_from(along_a)) &&
           !parted_along(away_from(along_b));
}

std::int32_t slant_of(const Sleeve& sleeve) {
    return static_cast<std::int32_t>(magnitude(dot(run_of(sleeve), {8, 5, 2})) / 8);
}

}  // namespace bitstep::broad
