#pragma once

#include <cstdint>
#include <optional>

#include "bitstep/collision/query.hpp"
#include "collision/geometry/solid.hpp"

namespace bitstep {

/// A raw distance that is longer than any between two points within `coordinate_max`.
inline constexpr std::int64_t beam_length_max = 4 * coordinate_max;

/// A ray, or the path of a moving sphere, that is ready to be tested. Lengths are raw.
struct Beam {
    Int3 origin;
    /// Of length `unit_one`.
    Int3 direction;
    /// Inclusive. Shortening it drops farther impacts and changes no nearer one.
    std::int64_t length = 0;
    /// 0 for a ray.
    std::int64_t radius = 0;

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
[[nodiscard]] std::optional<Beam> make_beam(const Ray& ray, Fixed radius = 0);

/// Where a beam first meets a solid, as in `RayHit`.
struct Impact {
    Fixed distance;
    Vec3 point;
    Vec3 normal;
};

/// Whether the beam meets the solid. Only if so is `impact` written. At the impact's distance the
/// beam is within `beam_margin` of the solid's bounding box grown by the beam's radius.
[[nodiscard]] bool cast(const Beam& beam, const Solid& solid, Impact& impact);

/// Raw. It bounds the rounding of `cast`, for a broad phase that must never lose an impact.
inline constexpr std::int64_t beam_margin = 64;

}  // namespace bitstep
