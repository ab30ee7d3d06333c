#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/collision/camera.hpp"
#include "bitstep/overlay.hpp"
#include "svg/sheet.hpp"

namespace bitstep::cli::svg {

/// A point or a direction in floating point. Drawing needs no exact results.
struct Real3 {
    double x = 0;
    double y = 0;
    double z = 0;

    static Real3 of(const Vec3& v) { return {real(v.x), real(v.y), real(v.z)}; }
    Real3 operator+(const Real3& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Real3 operator-(const Real3& other) const { return *this + other * -1; }
    Real3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    [[nodiscard]] double dot(const Real3& other) const {
        return x * other.x + y * other.y + z * other.z;
    }
    [[nodiscard]] Real3 cross(const Real3& other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    [[nodiscard]] double length() const;
};

/// Where a rotation takes the three axes.
struct Basis {
    std::array<Real3, 3> axes;

    static Basis of(const Quat& rotation);
    [[nodiscard]] Real3 to_local(const Real3& v) const {
        return {v.dot(axes[0]), v.dot(axes[1]), v.dot(axes[2])};
    }
};

/// Projects the world onto a panel as `pick_ray` does the reverse, with the panel as the viewport.
class Lens {
public:
    Lens(const Camera& camera, Pixel size);
    /// An orthographic view from the front, right and above that takes in every collider.
    static Lens framing(std::span<const Wireframe> colliders, Pixel size);

    /// Nothing for a point behind the camera.
    [[nodiscard]] std::optional<Pixel> project(const Real3& point) const;
    /// The part of a segment that is in view.
    [[nodiscard]] std::optional<std::array<Pixel, 2>> project(const Real3& from,
                                                              const Real3& to) const;

    /// A direction from a point toward the camera.
    [[nodiscard]] Real3 toward_eye(const Real3& point) const;
    /// The length that covers one pixel there.
    [[nodiscard]] double pixel_at(const Real3& point) const;
    /// A ring on a sphere that is its outline from here, or nothing from within it.
    [[nodiscard]] std::vector<Real3> rim_of(const Real3& centre, double radius) const;

private:
    [[nodiscard]] Real3 to_view(const Real3& point) const { return basis_.to_local(point - eye_); }
    [[nodiscard]] double divisor(const Real3& seen) const { return perspective_ ? -seen.z : 1; }
    [[nodiscard]] Pixel to_pixel(const Real3& seen) const;

    Real3 eye_;
    Basis basis_;
    bool perspective_;
    Pixel size_;
    /// Pixels to a unit, at a distance of 1 if in perspective.
    double scale_;
};

}  // namespace bitstep::cli::svg
