#include "collision/geometry/solid.hpp"

#include "bitstep/limits.hpp"
#include "math/rotation.hpp"

namespace bitstep {
namespace {

constexpr auto axis_one = static_cast<std::int32_t>(unit_one);

std::int32_t saturated_size(Fixed size, Fixed least = size_min) {
    return static_cast<std::int32_t>(std::clamp(size, least, size_max).raw());
}

// A product of quarter turns can be a few steps off. Its faces must still lie exactly flush.
std::int32_t snapped_component(std::int64_t precise) {
    constexpr std::int64_t noise = 4;
    const std::int64_t rounded = round_off(precise, rotation_bits - unit_bits);
    return static_cast<std::int32_t>(magnitude(rounded) <= noise ? 0 : rounded);
}

std::array<std::int32_t, 3> snapped_axis(const Int3& precise) {
    return {snapped_component(precise[0]), snapped_component(precise[1]),
            snapped_component(precise[2])};
}

}  // namespace

Solid make_solid(const PlacedShape& placed) {
    const auto& [shape, centre, rotation] = placed;
    Solid solid{.centre = saturated_point(centre),
                .axes = {{{axis_one, 0, 0}, {0, axis_one, 0}, {0, 0, axis_one}}}};
    if (const auto* box = std::get_if<Box>(&shape)) {
        solid.kind = SolidKind::box;
        solid.half = {saturated_size(box->half_extents.x), saturated_size(box->half_extents.y),
                      saturated_size(box->half_extents.z)};
    } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        solid.radius = saturated_size(capsule->radius);
        solid.half[1] = saturated_size(capsule->half_height, 0);
        if (solid.half[1] > 0) solid.kind = SolidKind::capsule;
    } else if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        solid.radius = saturated_size(sphere->radius);
    }
    turn_to(solid, rotation);
    return solid;
}

void turn_to(Solid& solid, const Quat& rotation) {
    if (solid.kind == SolidKind::sphere) return;
    const std::array<Int3, 3> axes = rotation_axes(rotation);
    solid.axes = {snapped_axis(axes[0]), snapped_axis(axes[1]), snapped_axis(axes[2])};
    solid.turned = (rotation.raw()[0] | rotation.raw()[1] | rotation.raw()[2]) != 0;
}

}  // namespace bitstep
