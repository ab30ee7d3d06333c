#include "collision/broad_phase/bounding_capsule.hpp"

#include <algorithm>
#include <utility>

namespace bitstep::broad {
namespace {

/// A shape is slanted if its AABB is wider than this many times its radius on two axes.
constexpr std::int64_t slant_ratio = 48;

Int3 point_of(const BoundingCapsule::EndPoint& end) {
    return {end[0], end[1], end[2]};
}

Int3 axis_of(const BoundingCapsule& capsule) {
    return point_of(capsule.last) - point_of(capsule.first);
}

/// Approximately the same direction, in at most 24 bits.
Int3 shortened(const Int3& v) {
    const int dropped = std::max(bits_in(v) - 24, 0);
    return {v[0] >> dropped, v[1] >> dropped, v[2] >> dropped};
}

}  // namespace

BoundingCapsule capsule_around(const Int3& first, const Int3& last, std::int64_t radius) {
    const auto end_at = [](const Int3& raw) {
        return BoundingCapsule::EndPoint{step_of(raw[0]), step_of(raw[1]), step_of(raw[2])};
    };
    // The margin covers the rounding of the end points and of the narrow phase.
    return {end_at(first), end_at(last), (radius >> step_bits) + 4};
}

BoundingCapsule capsule_around(const Aabb& box) {
    BoundingCapsule capsule{.radius = 4};
    bool has_core = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool is_core = !has_core && box.size(axis) == box.longest();
        const std::int32_t inset = is_core ? 0 : box.size(axis) / 2;
        capsule.first[axis] = box.low[axis] + inset;
        capsule.last[axis] = box.high[axis] - inset;
        capsule.radius += inset;
        has_core = has_core || is_core;
    }
    return capsule;
}

BoundingCapsule capsule_around(std::span<const BoundingCapsule> capsules) {
    const auto aligned_ends = [&capsules](const BoundingCapsule& capsule) {
        const bool is_reversed = wide_dot(axis_of(capsule), axis_of(capsules[0])) < 0;
        return is_reversed ? std::pair{point_of(capsule.last), point_of(capsule.first)}
                           : std::pair{point_of(capsule.first), point_of(capsule.last)};
    };
    Int3 first_sum;
    Int3 last_sum;
    for (const BoundingCapsule& capsule : capsules) {
        const auto [first, last] = aligned_ends(capsule);
        first_sum = first_sum + first;
        last_sum = last_sum + last;
    }
    BoundingCapsule all;
    const auto count = static_cast<std::int64_t>(capsules.size());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        all.first[axis] = static_cast<std::int32_t>(first_sum[axis] / count);
        all.last[axis] = static_cast<std::int32_t>(last_sum[axis] / count);
    }
    for (const BoundingCapsule& capsule : capsules) {
        const auto [first, last] = aligned_ends(capsule);
        const Int3 to_first = first - point_of(all.first);
        const Int3 to_last = last - point_of(all.last);
        const Wide farther = std::max(wide_dot(to_first, to_first), wide_dot(to_last, to_last));
        const auto reach = static_cast<std::int64_t>(rounded_sqrt(farther)) + 1 + capsule.radius;
        // The upper limit covers the whole world, and keeps `may_overlap` from overflowing.
        all.radius = std::clamp(reach, all.radius, std::int64_t{1} << 32);
    }
    return all;
}

std::optional<BoundingCapsule> capsule_if_slanted(const Convex& convex, const Aabb& box) {
    const auto& half = convex.half;
    const std::int32_t longest = std::max(std::max(half[0], half[1]), half[2]);
    const std::int64_t radius = std::int64_t{convex.radius} + half[0] + half[1] + half[2] - longest;
    const std::int64_t middle_size =
        std::int64_t{box.size(0)} + box.size(1) + box.size(2) - box.longest() - box.shortest();
    if (middle_size << step_bits <= slant_ratio * radius) return std::nullopt;
    const auto core = static_cast<std::size_t>(std::ranges::find(half, longest) - half.begin());
    const Int3 reach = scaled(convex.axis(core), longest);
    return capsule_around(convex.centre - reach, convex.centre + reach, radius);
}

[[gnu::noinline]] bool may_overlap(const BoundingCapsule& a, const BoundingCapsule& b) {
    // All lengths are doubled, so that the centres are integers.
    const Int3 axis_a = axis_of(a);
    const Int3 axis_b = axis_of(b);
    const Int3 between = ((point_of(b.first) - point_of(a.first)) << 1) + axis_b - axis_a;
    const Wide radii = Wide{2} * (a.radius + b.radius);
    // Any separating axis proves that the capsules are apart, so the axes may be rounded freely.
    const auto separated_along = [&](const Int3& direction) {
        const Int3 n = shortened(direction);
        const std::int64_t gap =
            magnitude(dot(n, between)) - magnitude(dot(n, axis_a)) - magnitude(dot(n, axis_b));
        return gap > 0 && Wide{gap} * gap > radii * radii * dot(n, n);
    };
    const auto away_from = [&between](const Int3& along) {
        return cross(along, shortened(cross(between, along)));
    };
    const Int3 along_a = shortened(axis_a);
    const Int3 along_b = shortened(axis_b);
    return !separated_along(cross(along_a, along_b)) && !separated_along(away_from(along_a)) &&
           !separated_along(away_from(along_b));
}

std::int32_t slant_of(const BoundingCapsule& capsule) {
    return static_cast<std::int32_t>(magnitude(dot(axis_of(capsule), {8, 5, 2})) / 8);
}

}  // namespace bitstep::broad
