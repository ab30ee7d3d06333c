// Bounding capsules, a second bounding volume for long, thin, slanted shapes. In a bundle of such
// shapes all AABBs overlap, so AABBs alone would pair every shape with every other.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "collision/broad_phase/aabb.hpp"

namespace bitstep::broad {

/// The points within `radius` of a segment, in grid steps.
struct BoundingCapsule {
    using EndPoint = std::array<std::int32_t, 3>;
    EndPoint first{};
    EndPoint last{};
    std::int64_t radius = 0;
};

/// Around the segment between two raw points, grown by a raw radius.
[[nodiscard]] BoundingCapsule capsule_around(const Int3& first, const Int3& last,
                                             std::int64_t radius);
[[nodiscard]] BoundingCapsule capsule_around(const Aabb& box);
/// `capsules` must not be empty.
[[nodiscard]] BoundingCapsule capsule_around(std::span<const BoundingCapsule> capsules);

/// The shape's bounding capsule if its AABB `box` is much wider than the shape, and otherwise
/// nothing.
[[nodiscard]] std::optional<BoundingCapsule> capsule_if_slanted(const Convex& convex,
                                                                const Aabb& box);

/// False only if the capsules are apart. It rarely separates them lengthwise, which the AABB test
/// does well.
[[nodiscard]] bool may_overlap(const BoundingCapsule& a, const BoundingCapsule& b);

/// A sort key for the BVH builder. Capsules of similar length and direction get similar keys.
[[nodiscard]] std::int32_t slant_of(const BoundingCapsule& capsule);

}  // namespace bitstep::broad
