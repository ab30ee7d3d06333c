#pragma once

#include <optional>
#include <variant>

#include "bitstep/math/quat.hpp"
#include "bitstep/math/vec3.hpp"

namespace bitstep {

struct Box {
    Vec3 half_extents;
    bool operator==(const Box&) const = default;
};

struct Sphere {
    Fixed radius;
    bool operator==(const Sphere&) const = default;
};

/// All points within `radius` of a core segment that runs `half_height` each way along local Y.
struct Capsule {
    Fixed radius;
    Fixed half_height;
    bool operator==(const Capsule&) const = default;
};

/// A later release may add alternatives at the end, so give a visitor a default case.
using Shape = std::variant<Box, Sphere, Capsule>;

/// A shape at its final size, somewhere in the world. Sizes outside the limits saturate.
struct PlacedShape {
    Shape shape;
    Vec3 position;
    Quat rotation;
    bool operator==(const PlacedShape&) const = default;
};

/// The contact manifold of two shapes that penetrate.
struct Manifold {
    /// From the first shape toward the second.
    Vec3 normal;
    /// Moving the second shape by `normal * depth` is the shortest move that separates them. Never
    /// 0.
    Fixed depth;
    /// In both shapes, and on the surface of at least one.
    Vec3 point;
    bool operator==(const Manifold&) const = default;
};

/// The manifold from `a` toward `b`, or nothing if they are apart or only touch.
[[nodiscard]] std::optional<Manifold> contact(const PlacedShape& a, const PlacedShape& b);

/// The shortest distance between two shapes: 0 if they touch or penetrate.
[[nodiscard]] Fixed gap(const PlacedShape& a, const PlacedShape& b);

}  // namespace bitstep
