#include "svg/projector.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bitstep::cli::svg {

namespace {

constexpr double near_plane = 1e-4;

}  // namespace

double Vec3d::length() const {
    return std::sqrt(dot(*this));
}

Basis Basis::of(const Quat& rotation) {
    // Long vectors keep all of the rotation's precision.
    constexpr int length = 1 << 20;
    const auto rotated = [&](const Vec3& axis) {
        return Vec3d::of(rotation * (axis * length)) * (1.0 / length);
    };
    return {{rotated({1, 0, 0}), rotated({0, 1, 0}), rotated({0, 0, 1})}};
}

Projector::Projector(const Camera& camera, Pixel size)
    : eye_(Vec3d::of(camera.position)),
      basis_(Basis::of(camera.rotation)),
      perspective_(camera.projection == Projection::perspective),
      size_(size),
      scale_(size.y / (perspective_ ? 2 * std::tan(to_double(camera.fov) * std::numbers::pi / 360)
                                    : to_double(camera.height))) {}

Projector Projector::framing(std::span<const Wireframe> colliders, Pixel size) {
    Projector projector{
        {.rotation = Quat::looking_along({-3, -5, -8}), .projection = Projection::orthographic},
        size};
    PixelBounds bounds;
    double nearest = -PixelBounds::far;
    for (const Wireframe& collider : colliders) {
        for (const Segment& segment : collider.segments) {
            for (const Vec3& end : {segment.from, segment.to}) {
                const Vec3d in_view = projector.to_view(Vec3d::of(end));
                bounds.add({in_view.x, in_view.y});
                nearest = std::max(nearest, in_view.z);
            }
        }
    }
    if (bounds.empty()) return projector;
    const auto& [right, up, back] = projector.basis_.axes;
    projector.eye_ =
        right * bounds.centre().x + up * bounds.centre().y + back * (nearest + bounds.size().y);
    projector.scale_ = 0.9 * std::min(size.x / bounds.size().x, size.y / bounds.size().y);
    return projector;
}

std::optional<Pixel> Projector::project(const Vec3d& point) const {
    const Vec3d in_view = to_view(point);
    if (-in_view.z < near_plane) return std::nullopt;
    return to_pixel(in_view);
}

std::optional<std::array<Pixel, 2>> Projector::project(const Vec3d& from, const Vec3d& to) const {
    // How far inside each of the view's five planes a point is, which is linear along a segment.
    const auto depths = [&](const Vec3d& in_view) {
        const double x = size_.x / 2 * divisor(in_view) / scale_;
        const double y = size_.y / 2 * divisor(in_view) / scale_;
        return std::array{-in_view.z - near_plane, x - in_view.x, x + in_view.x, y - in_view.y,
                          y + in_view.y};
    };
    const Vec3d a = to_view(from);
    const Vec3d b = to_view(to);
    const auto at_a = depths(a);
    const auto at_b = depths(b);
    double enter = 0;
    double leave = 1;
    for (std::size_t plane = 0; plane < at_a.size(); ++plane) {
        if (at_a[plane] < 0 && at_b[plane] < 0) return std::nullopt;
        if (at_a[plane] >= 0 && at_b[plane] >= 0) continue;
        const double crossing = at_a[plane] / (at_a[plane] - at_b[plane]);
        if (at_a[plane] < 0) enter = std::max(enter, crossing);
        if (at_b[plane] < 0) leave = std::min(leave, crossing);
    }
    if (enter > leave) return std::nullopt;
    return std::array{to_pixel(a + (b - a) * enter), to_pixel(a + (b - a) * leave)};
}

Vec3d Projector::toward_eye(const Vec3d& point) const {
    return perspective_ ? eye_ - point : basis_.axes[2];
}

double Projector::pixel_at(const Vec3d& point) const {
    return divisor(to_view(point)) / scale_;
}

std::vector<Vec3d> Projector::sphere_silhouette(const Vec3d& centre, double radius) const {
    const double distance = toward_eye(centre).length();
    // In perspective the rim is nearer than the centre, and smaller than a great circle.
    const double sine = perspective_ ? radius / distance : 0;
    if (sine >= 1) return {};
    const Vec3d out = toward_eye(centre) * (1 / distance);
    const Vec3d across = out.cross(std::abs(out.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0});
    const Vec3d u = across * (radius * std::sqrt(1 - sine * sine) / across.length());
    const Vec3d v = out.cross(u);
    std::vector<Vec3d> circle;
    for (int step = 0; step < circle_segments; ++step) {
        const double angle = 2 * std::numbers::pi * step / circle_segments;
        circle.push_back(centre + out * (radius * sine) + u * std::cos(angle) +
                         v * std::sin(angle));
    }
    return circle;
}

Pixel Projector::to_pixel(const Vec3d& in_view) const {
    const double factor = scale_ / divisor(in_view);
    return {size_.x / 2 + in_view.x * factor, size_.y / 2 - in_view.y * factor};
}

}  // namespace bitstep::cli::svg
