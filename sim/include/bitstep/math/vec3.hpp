#pragma once

#include "bitstep/math/fixed.hpp"

namespace bitstep {

/// A point or a direction: right-handed, with +Y up.
struct Vec3 {
    Fixed x;
    Fixed y;
    Fixed z;

    constexpr bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vec3 operator-(const Vec3& v) {
    return {-v.x, -v.y, -v.z};
}
constexpr Vec3 operator*(const Vec3& v, Fixed factor) {
    return {v.x * factor, v.y * factor, v.z * factor};
}
constexpr Vec3 operator*(Fixed factor, const Vec3& v) {
    return v * factor;
}
constexpr Vec3 operator/(const Vec3& v, Fixed divisor) {
    return {v.x / divisor, v.y / divisor, v.z / divisor};
}
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) {
    return a = a + b;
}
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) {
    return a = a - b;
}

/// These three round once, to the nearest step, and saturate.
[[nodiscard]] Fixed dot(const Vec3& a, const Vec3& b);
[[nodiscard]] Vec3 cross(const Vec3& a, const Vec3& b);
[[nodiscard]] Fixed length(const Vec3& v);

/// The unit vector along `v`, each component within one step. The zero vector stays zero.
[[nodiscard]] Vec3 normalized(const Vec3& v);

/// `v` mirrored in the plane that has the unit `normal`.
[[nodiscard]] Vec3 reflect(const Vec3& v, const Vec3& normal);

}  // namespace bitstep
