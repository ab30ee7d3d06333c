#pragma once

#include <cstdint>
#include <optional>

#include "bitstep/collision/query.hpp"
#include "collision/geometry/convex.hpp"

namespace bitstep {

/// A raw distance that is longer than any between two points within `coordinate_max`.
inline constexpr std::int64_t cast_length_max = 4 * coordinate_max;

/// A ray, or the path of a moving sphere, that is ready to be tested. Lengths are raw.
struct Cast {
    Int3 origin;
    /// Of length `unit_one`.
    Int3 direction;
    /// Inclusive. Shortening the cast drops the hits beyond it, and changes no nearer hit.
    std::int64_t length = 0;
    /// 0 for a ray.
    std::int64_t radius = 0;
    /// Those of the AABB around what moves.
    Int3 half_extents;

    /// Where the ray, or the sphere's centre, is after `distance`.
    [[nodiscard]] constexpr Int3 at(std::int64_t distance) const {
        // In two parts, because the whole product needs more than 64 bits.
        const std::int64_t high = distance >> unit_bits;
        const std::int64_t low = distance & (unit_one - 1);
        return origin + direction * high + round_off(direction * low, unit_bits);
    }
};

/// Takes any input: the origin, the length and the radius (from 0 to `size_max`) saturate. A zero
/// direction or a negative distance gives nothing.
[[nodiscard]] std::optional<Cast> make_cast(const Ray& ray, Fixed radius = 0);

/// Where a cast first hits a shape, as in `RayHit`.
struct CastHit {
    Fixed distance;
    Vec3 point;
    Vec3 normal;
    std::optional<Manifold> penetration;
};

[[nodiscard]] CastHit hit_from_inside(const Cast& cast);

/// The vector from `centre` to `cast.at(distance)`, times 2^bits. The raw vector must be below
/// 2^33.
[[nodiscard]] Int3 fine_offset(const Cast& cast, std::int64_t distance, const Int3& centre,
                               int bits);

/// Returns whether the cast hits the shape, and writes `hit` only if it does. At the hit's
/// distance, the cast is within `cast_margin` of the shape's AABB expanded by the cast's radius.
[[nodiscard]] bool intersect(const Cast& cast, const Convex& convex, CastHit& hit);

/// A raw bound on the rounding in `intersect`, so that the broad phase never loses a hit.
inline constexpr std::int64_t cast_margin = 64;

}  // namespace bitstep
