#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/collision/camera.hpp"
#include "bitstep/overlay.hpp"
#include "svg/svg_writer.hpp"

namespace bitstep::cli::svg {

/// A point or a direction in floating point. Drawing needs no exact results.
struct Vec3d {
    double x = 0;
    double y = 0;
    double z = 0;

    static Vec3d of(const Vec3& v) { return {to_double(v.x), to_double(v.y), to_double(v.z)}; }
    Vec3d operator+(const Vec3d& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec3d operator-(const Vec3d& other) const { return *this + other * -1; }
    Vec3d operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    [[nodiscard]] double dot(const Vec3d& other) const {
        return x * other.x + y * other.y + z * other.z;
    }
    [[nodiscard]] Vec3d cross(const Vec3d& other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    [[nodiscard]] double length() const;
};

/// Where a rotation takes the three axes.
struct Basis {
    std::array<Vec3d, 3> axes;

    static Basis of(const Quat& rotation);
    [[nodiscard]] Vec3d to_local(const Vec3d& v) const {
        return {v.dot(axes[0]), v.dot(axes[1]), v.dot(axes[2])};
    }
};

/// Projects world points onto a panel. It is the inverse of `pick_ray`, with the panel as viewport.
class Projector {
public:
    Projector(const Camera& camera, Pixel size);
    /// An orthographic view from the front, right and above that takes in every collider.
    static Projector framing(std::span<const Wireframe> colliders, Pixel size);

    /// Nothing for a point behind the camera.
    [[nodiscard]] std::optional<Pixel> project(const Vec3d& point) const;
    /// The part of a segment that is in view.
    [[nodiscard]] std::optional<std::array<Pixel, 2>> project(const Vec3d& from,
                                                              const Vec3d& to) const;

    /// A direction from a point toward the camera.
    [[nodiscard]] Vec3d toward_eye(const Vec3d& point) const;
    /// The world length that one pixel covers at that point.
    [[nodiscard]] double pixel_at(const Vec3d& point) const;
    /// The circle that forms a sphere's silhouette. Empty if the camera is inside the sphere.
    [[nodiscard]] std::vector<Vec3d> sphere_silhouette(const Vec3d& centre, double radius) const;

private:
    [[nodiscard]] Vec3d to_view(const Vec3d& point) const { return basis_.to_local(point - eye_); }
    [[nodiscard]] double divisor(const Vec3d& in_view) const {
        return perspective_ ? -in_view.z : 1;
    }
    [[nodiscard]] Pixel to_pixel(const Vec3d& in_view) const;

    Vec3d eye_;
    Basis basis_;
    bool perspective_;
    Pixel size_;
    /// Pixels to a unit, at a distance of 1 if in perspective.
    double scale_;
};

}  // namespace bitstep::cli::svg
