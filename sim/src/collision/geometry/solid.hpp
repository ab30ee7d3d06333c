#pragma once

#include <array>
#include <cstdint>

#include "bitstep/collision/shape.hpp"
#include "math/integer.hpp"

namespace bitstep {

/// Centres and ray origins saturate at this raw coordinate, some 16 times the range of positions.
inline constexpr std::int64_t coordinate_max = std::int64_t{1} << 40;

constexpr Int3 saturated_point(const Vec3& point) {
    const auto limited = [](Fixed c) {
        return std::clamp(c.raw(), -coordinate_max, coordinate_max);
    };
    return {limited(point.x), limited(point.y), limited(point.z)};
}

/// A capsule with no half height is a sphere.
enum class SolidKind : std::uint8_t { sphere, capsule, box };

/// A shape that is ready to be tested: a core (a point, a segment or a box) grown by a radius.
/// Lengths are raw `Fixed` values.
struct Solid {
    /// May be assigned directly, within `coordinate_max`: nothing else depends on it.
    Int3 centre;
    /// Where the local X, Y and Z point, with `unit_bits` fraction bits. A sphere never turns.
    std::array<std::array<std::int32_t, 3>, 3> axes{};
    /// The core's half size along each local axis.
    std::array<std::int32_t, 3> half{};
    std::int32_t radius = 0;
    SolidKind kind = SolidKind::sphere;
    /// False if `axes` are the world's own, which spares changing frames.
    bool turned = false;

    [[nodiscard]] constexpr Int3 axis(std::size_t index) const {
        return {axes[index][0], axes[index][1], axes[index][2]};
    }
    [[nodiscard]] constexpr Int3 half_sizes() const { return {half[0], half[1], half[2]}; }
};

/// Takes any input: sizes saturate at the limits, and the centre at `coordinate_max`.
[[nodiscard]] Solid make_solid(const PlacedShape& placed);

/// Replaces the solid's rotation.
void turn_to(Solid& solid, const Quat& rotation);

/// The raw half sizes of a world-aligned box about the centre that holds the solid, at most 2^31.
/// Solids whose boxes do not overlap, or only touch, never penetrate.
[[nodiscard]] constexpr Int3 bounding_half_extents(const Solid& solid) {
    // It covers the narrow phase's rounding, which grows with the size.
    const std::int64_t margin = 2 + (dot(solid.half_sizes(), {1, 1, 1}) >> 26);
    const auto along = [&](std::size_t world_axis) {
        const std::int64_t core = magnitude(solid.axes[0][world_axis]) * solid.half[0] +
                                  magnitude(solid.axes[1][world_axis]) * solid.half[1] +
                                  magnitude(solid.axes[2][world_axis]) * solid.half[2];
        return std::min((core >> unit_bits) + margin + solid.radius, std::int64_t{1} << 31);
    };
    return {along(0), along(1), along(2)};
}

}  // namespace bitstep
