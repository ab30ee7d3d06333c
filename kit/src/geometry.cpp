#include "geometry.hpp"

#include <algorithm>

#include "bitstep/limits.hpp"

namespace bitstep::kit {

Vec3 limited(const Vec3& motion) {
    const Fixed largest = std::max({abs(motion.x), abs(motion.y), abs(motion.z)});
    return largest <= size_max ? motion : motion / (largest / size_max + steps(1));
}

Vec3 scaled(const Vec3& v, Fixed numerator, Fixed denominator) {
    if (numerator >= denominator) return v;
    const auto part = [&](Fixed whole) {
        const std::int64_t half = (whole < 0 ? -1 : 1) * (denominator.raw() / 2);
        return Fixed::from_raw((whole.raw() * numerator.raw() + half) / denominator.raw());
    };
    return {part(v.x), part(v.y), part(v.z)};
}

Fixed extent(const PlacedShape& shape, const Vec3& direction) {
    const Vec3 local = shape.rotation.inverse() * direction;
    if (const auto* box = std::get_if<Box>(&shape.shape)) {
        return dot(box->half_extents, {abs(local.x), abs(local.y), abs(local.z)});
    }
    const auto* capsule = std::get_if<Capsule>(&shape.shape);
    return inner_radius(shape.shape) + (capsule ? capsule->half_height * abs(local.y) : 0);
}

Fixed inner_radius(const Shape& shape) {
    static_assert(std::variant_size_v<Shape> == 3, "handle the new shape in this file");
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return sphere->radius;
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return capsule->radius;
    const Vec3& half = std::get_if<Box>(&shape)->half_extents;
    return std::min({half.x, half.y, half.z});
}

Shape shrunk(const Shape& shape, Fixed margin) {
    const auto less = [margin](Fixed size) { return std::max(size - margin, size_min); };
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return Sphere{less(sphere->radius)};
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        return Capsule{less(capsule->radius), capsule->half_height};
    }
    const Vec3& half = std::get_if<Box>(&shape)->half_extents;
    return Box{{less(half.x), less(half.y), less(half.z)}};
}

std::array<Vec3, 6> face_normals(const Quat& rotation) {
    const Vec3 x = rotation * Vec3{1, 0, 0};
    const Vec3 y = rotation * Vec3{0, 1, 0};
    const Vec3 z = rotation * Vec3{0, 0, 1};
    return {y, x, z, -x, -z, -y};
}

Vec3 snapped_to_face(const PlacedShape& shape, const Vec3& normal) {
    if (!std::holds_alternative<Box>(shape.shape)) return normal;
    const bool is_rotated = shape.rotation != Quat{};
    const Vec3 local = is_rotated ? shape.rotation.inverse() * normal : normal;
    const auto snap = [](Fixed cosine) -> Fixed {
        if (abs(cosine) < 0.9994_fx) return 0;
        return cosine < 0 ? -1 : 1;
    };
    const Vec3 face{snap(local.x), snap(local.y), snap(local.z)};
    if (face == Vec3{}) return normal;
    return is_rotated ? shape.rotation * face : face;
}

}  // namespace bitstep::kit
