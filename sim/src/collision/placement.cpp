#include "collision/placement.hpp"

#include <algorithm>
#include <variant>

#include "bitstep/limits.hpp"

namespace bitstep {
namespace {

Fixed scaled_size(Fixed size, Fixed factor, Fixed least = size_min) {
    return std::clamp(size * abs(factor), least, size_max);
}

}  // namespace

Shape scaled_shape(const Shape& shape, const Vec3& scale) {
    if (const auto* box = std::get_if<Box>(&shape)) {
        const Vec3& half = box->half_extents;
        return Box{{scaled_size(half.x, scale.x), scaled_size(half.y, scale.y),
                    scaled_size(half.z, scale.z)}};
    }
    const Fixed largest = std::max({abs(scale.x), abs(scale.y), abs(scale.z)});
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        return Capsule{scaled_size(capsule->radius, largest),
                       scaled_size(capsule->half_height, largest, 0)};
    }
    return Sphere{scaled_size(std::get_if<Sphere>(&shape)->radius, largest)};
}

Vec3 placed_offset(const Vec3& offset, const Vec3& scale, const Quat& rotation) {
    const auto limited = [](Fixed length) { return std::clamp(length, -offset_max, offset_max); };
    return rotation * Vec3{limited(offset.x * scale.x), limited(offset.y * scale.y),
                           limited(offset.z * scale.z)};
}

}  // namespace bitstep
