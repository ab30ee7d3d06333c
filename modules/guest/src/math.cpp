// The maths and geometry that the host computes.
#include "call.hpp"

namespace bitstep {

using guest::call;

std::int64_t detail::multiply_in_host(std::int64_t a, std::int64_t b) {
    return bitstep_multiply(a, b);
}
std::int64_t detail::divide_in_host(std::int64_t a, std::int64_t b) {
    return bitstep_divide(a, b);
}

Fixed sqrt(Fixed value) {
    return call<Fixed>(bitstep_sqrt, value);
}

Fixed sin(Fixed radians) {
    return call<Fixed>(bitstep_sin, radians);
}

Fixed cos(Fixed radians) {
    return call<Fixed>(bitstep_cos, radians);
}

Fixed atan2(Fixed y, Fixed x) {
    return call<Fixed>(bitstep_atan2, y, x);
}

Fixed dot(const Vec3& a, const Vec3& b) {
    return call<Fixed>(bitstep_dot, a, b);
}

Vec3 cross(const Vec3& a, const Vec3& b) {
    return call<Vec3>(bitstep_cross, a, b);
}

Fixed length(const Vec3& v) {
    return call<Fixed>(bitstep_length, v);
}

Vec3 normalized(const Vec3& v) {
    return call<Vec3>(bitstep_normalized, v);
}

Vec3 reflect(const Vec3& v, const Vec3& normal) {
    return call<Vec3>(bitstep_reflect, v, normal);
}

std::optional<Quat> Quat::from_raw(std::int64_t x, std::int64_t y, std::int64_t z, std::int64_t w) {
    return call<std::optional<Quat>>(bitstep_quat_from_raw, x, y, z, w);
}

Quat Quat::from_axis_angle(const Vec3& axis, Fixed radians) {
    return call<Quat>(bitstep_quat_from_axis_angle, axis, radians);
}

Quat Quat::looking_along(const Vec3& forward) {
    return call<Quat>(bitstep_quat_looking_along, forward);
}

Quat operator*(const Quat& second, const Quat& first) {
    return call<Quat>(bitstep_quat_multiply, second, first);
}

Vec3 operator*(const Quat& rotation, const Vec3& v) {
    return call<Vec3>(bitstep_quat_rotate, rotation, v);
}

std::optional<Manifold> contact(const PlacedShape& a, const PlacedShape& b) {
    return call<std::optional<Manifold>>(bitstep_shape_contact, a, b);
}

Fixed gap(const PlacedShape& a, const PlacedShape& b) {
    return call<Fixed>(bitstep_shape_gap, a, b);
}

Ray pick_ray(const Camera& camera, Fixed x, Fixed y, Fixed max_distance) {
    return call<Ray>(bitstep_pick_ray, camera, x, y, max_distance);
}

Vec3 point_at(const Ray& ray, Fixed distance) {
    return call<Vec3>(bitstep_point_at, ray, distance);
}

bool overlaps(const Rect& a, const Rect& b) {
    return call<bool>(bitstep_overlaps_rect_rect, a, b);
}

bool overlaps(const Point& point, const Rect& rect) {
    return call<bool>(bitstep_overlaps_point_rect, point, rect);
}

bool overlaps(const Circle& a, const Circle& b) {
    return call<bool>(bitstep_overlaps_circle_circle, a, b);
}

bool overlaps(const Rect& rect, const Circle& circle) {
    return call<bool>(bitstep_overlaps_rect_circle, rect, circle);
}

bool overlaps(const Point& point, const Circle& circle) {
    return call<bool>(bitstep_overlaps_point_circle, point, circle);
}

std::string to_string(Fixed value) {
    return call<Text>(bitstep_fixed_text, value).str();
}

std::uint64_t Random::next() {
    return bitstep_generator_next(&state_);
}

std::int64_t Random::integer(std::int64_t low, std::int64_t high) {
    return bitstep_generator_integer(&state_, low, high);
}

}  // namespace bitstep
