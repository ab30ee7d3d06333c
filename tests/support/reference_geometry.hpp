// Slow, obvious floating-point geometry, the reference for the integer engine. Its distances come
// from searching convex functions, so it shares no case analysis with the engine.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <variant>
#include <vector>

#include "bitstep/collision/shape.hpp"

namespace bitstep::reference {

struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;
};

inline Vector operator+(const Vector& a, const Vector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vector operator-(const Vector& a, const Vector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vector operator*(const Vector& v, double factor) {
    return {v.x * factor, v.y * factor, v.z * factor};
}
inline double dot(const Vector& a, const Vector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Vector& v) {
    return std::sqrt(dot(v, v));
}
inline Vector unit(const Vector& v) {
    return v * (1 / length(v));
}

inline double real(Fixed value) {
    return static_cast<double>(value.raw()) / Fixed::raw_one;
}
inline Vector real(const Vec3& v) {
    return {real(v.x), real(v.y), real(v.z)};
}
inline Fixed nearest_fixed(double value) {
    return Fixed::from_raw(std::llround(value * Fixed::raw_one));
}
inline Vec3 nearest_fixed(const Vector& v) {
    return {nearest_fixed(v.x), nearest_fixed(v.y), nearest_fixed(v.z)};
}

inline Vector turned(const Quat& rotation, const Vector& v) {
    const Vector axis{1.0 * rotation.raw()[0], 1.0 * rotation.raw()[1], 1.0 * rotation.raw()[2]};
    const double w = rotation.raw()[3];
    return v + cross(axis, cross(axis, v) + v * w) * (2 / (dot(axis, axis) + w * w));
}

/// Every point within `radius` of a box, whose half sizes may be 0.
struct ReferenceShape {
    Vector centre;
    std::array<Vector, 3> axes;
    std::array<double, 3> half{};
    double radius = 0;

    explicit ReferenceShape(const PlacedShape& placed)
        : centre(real(placed.position)),
          axes{turned(placed.rotation, {1, 0, 0}), turned(placed.rotation, {0, 1, 0}),
               turned(placed.rotation, {0, 0, 1})} {
        if (const auto* box = std::get_if<Box>(&placed.shape)) {
            const Vector size = real(box->half_extents);
            half = {size.x, size.y, size.z};
        } else if (const auto* capsule = std::get_if<Capsule>(&placed.shape)) {
            half[1] = real(capsule->half_height);
            radius = real(capsule->radius);
        } else {
            radius = real(std::get<Sphere>(placed.shape).radius);
        }
    }

    [[nodiscard]] bool is_box() const { return half[0] > 0; }
    [[nodiscard]] double bounding_radius() const {
        return length({half[0], half[1], half[2]}) + radius;
    }
    /// The documented accuracy of results that involve this shape.
    [[nodiscard]] double tolerance() const { return 2e-4 + 1e-7 * bounding_radius(); }

    [[nodiscard]] Vector local(const Vector& v) const {
        return {dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2])};
    }
    /// How far the core reaches from the centre along a unit vector.
    [[nodiscard]] double core_extent(const Vector& direction) const {
        const Vector v = local(direction);
        return std::abs(v.x) * half[0] + std::abs(v.y) * half[1] + std::abs(v.z) * half[2];
    }
    /// From the surface: negative inside.
    [[nodiscard]] double distance(const Vector& point) const {
        return local_distance(local(point - centre));
    }

    /// The least `distance` on a segment, by golden-section search.
    [[nodiscard]] double clearance(const Vector& from, const Vector& to) const {
        const Vector start = local(from - centre);
        const Vector way = local(to - from);
        const auto at = [&](double t) { return local_distance(start + way * t); };
        const double ratio = (std::sqrt(5.0) - 1) / 2;
        const double precision = 1e-7 / length(way);
        double far = 0;
        double near = 1;
        double best = ratio;
        double least = at(best);
        while (std::abs(near - far) > precision + 1e-15) {
            const double probe = best + (far - best) * (1 - ratio);
            const double value = at(probe);
            if (value < least) {
                near = best;
                best = probe;
                least = value;
            } else {
                far = near;
                near = probe;
            }
        }
        return least;
    }

private:
    [[nodiscard]] double local_distance(const Vector& p) const {
        const double x = std::fabs(p.x) - half[0];
        const double y = std::fabs(p.y) - half[1];
        const double z = std::fabs(p.z) - half[2];
        if (x <= 0 && y <= 0 && z <= 0) return std::max({x, y, z}) - radius;
        return length({x > 0 ? x : 0, y > 0 ? y : 0, z > 0 ? z : 0}) - radius;
    }
};

/// The least overlap of two cores along their separating axes: negative if they are apart.
inline double core_overlap(const ReferenceShape& a, const ReferenceShape& b) {
    std::vector<Vector> axes;
    for (const Vector& u : a.axes) {
        axes.push_back(u);
        for (const Vector& v : b.axes) axes.push_back(cross(u, v - u * dot(u, v)));
    }
    axes.insert(axes.end(), b.axes.begin(), b.axes.end());
    double least = std::numeric_limits<double>::infinity();
    for (const Vector& axis : axes) {
        if (length(axis) == 0) continue;
        const Vector n = unit(axis);
        least = std::min(
            least, a.core_extent(n) + b.core_extent(n) - std::abs(dot(b.centre - a.centre, n)));
    }
    return least;
}

/// The least distance from the surface of `a` to an edge of the core of `b`.
inline double edge_clearance(const ReferenceShape& a, const ReferenceShape& b) {
    const auto arm = [&b](std::size_t axis) { return b.axes[axis % 3] * b.half[axis % 3]; };
    if (!b.is_box()) return a.clearance(b.centre - arm(1), b.centre + arm(1));
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const Vector& side : {arm(axis + 1) + arm(axis + 2), arm(axis + 1) - arm(axis + 2)}) {
            for (const Vector& middle : {b.centre + side, b.centre - side}) {
                least = std::min(least, a.clearance(middle - arm(axis), middle + arm(axis)));
            }
        }
    }
    return least;
}

/// The penetration depth of two shapes, or minus the gap between them.
inline double signed_depth(const ReferenceShape& a, const ReferenceShape& b) {
    const double overlap = core_overlap(a, b);
    if (overlap > 0) return overlap + a.radius + b.radius;
    if (!b.is_box()) return b.radius - edge_clearance(a, b);
    if (!a.is_box()) return a.radius - edge_clearance(b, a);
    return -std::min(edge_clearance(a, b), edge_clearance(b, a));
}

}  // namespace bitstep::reference
