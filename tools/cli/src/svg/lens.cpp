#include "svg/lens.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bitstep::cli::svg {

namespace {

constexpr double nearest_seen = 1e-4;

}  // namespace

double Real3::length() const {
    return std::sqrt(dot(*this));
}

Basis Basis::of(const Quat& rotation) {
    // Long vectors keep all of the rotation's precision.
    constexpr int length = 1 << 20;
    const auto turned = [&](const Vec3& axis) {
        return Real3::of(rotation * (axis * length)) * (1.0 / length);
    };
    return {{turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})}};
}

Lens::Lens(const Camera& camera, Pixel size)
    : eye_(Real3::of(camera.position)),
      basis_(Basis::of(camera.rotation)),
      perspective_(camera.projection == Projection::perspective),
      size_(size),
      scale_(size.y / (perspective_ ? 2 * std::tan(real(camera.fov) * std::numbers::pi / 360)
                                    : real(camera.height))) {}

Lens Lens::framing(std::span<const Wireframe> colliders, Pixel size) {
    Lens lens{
        {.rotation = Quat::looking_along({-3, -5, -8}), .projection = Projection::orthographic},
        size};
    Extent extent;
    double nearest = -Extent::far;
    for (const Wireframe& collider : colliders) {
        for (const Segment& segment : collider.segments) {
            for (const Vec3& end : {segment.from, segment.to}) {
                const Real3 seen = lens.to_view(Real3::of(end));
                extent.add({seen.x, seen.y});
                nearest = std::max(nearest, seen.z);
            }
        }
    }
    if (extent.empty()) return lens;
    const auto& [right, up, back] = lens.basis_.axes;
    lens.eye_ =
        right * extent.centre().x + up * extent.centre().y + back * (nearest + extent.size().y);
    lens.scale_ = 0.9 * std::min(size.x / extent.size().x, size.y / extent.size().y);
    return lens;
}

std::optional<Pixel> Lens::project(const Real3& point) const {
    const Real3 seen = to_view(point);
    if (-seen.z < nearest_seen) return std::nullopt;
    return to_pixel(seen);
}

std::optional<std::array<Pixel, 2>> Lens::project(const Real3& from, const Real3& to) const {
    // How far inside each of the view's five planes a point is, which is linear along a segment.
    const auto depths = [&](const Real3& seen) {
        const double x = size_.x / 2 * divisor(seen) / scale_;
        const double y = size_.y / 2 * divisor(seen) / scale_;
        return std::array{-seen.z - nearest_seen, x - seen.x, x + seen.x, y - seen.y, y + seen.y};
    };
    const Real3 a = to_view(from);
    const Real3 b = to_view(to);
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

Real3 Lens::toward_eye(const Real3& point) const {
    return perspective_ ? eye_ - point : basis_.axes[2];
}

double Lens::pixel_at(const Real3& point) const {
    return divisor(to_view(point)) / scale_;
}

std::vector<Real3> Lens::rim_of(const Real3& centre, double radius) const {
    const double distance = toward_eye(centre).length();
    // In perspective the rim is nearer than the centre, and smaller than a great circle.
    const double sine = perspective_ ? radius / distance : 0;
    if (sine >= 1) return {};
    const Real3 out = toward_eye(centre) * (1 / distance);
    const Real3 across = out.cross(std::abs(out.y) < 0.9 ? Real3{0, 1, 0} : Real3{1, 0, 0});
    const Real3 u = across * (radius * std::sqrt(1 - sine * sine) / across.length());
    const Real3 v = out.cross(u);
    std::vector<Real3> rim;
    for (int step = 0; step < circle_segments; ++step) {
        const double angle = 2 * std::numbers::pi * step / circle_segments;
        rim.push_back(centre + out * (radius * sine) + u * std::cos(angle) + v * std::sin(angle));
    }
    return rim;
}

Pixel Lens::to_pixel(const Real3& seen) const {
    const double factor = scale_ / divisor(seen);
    return {size_.x / 2 + seen.x * factor, size_.y / 2 - seen.y * factor};
}

}  // namespace bitstep::cli::svg
