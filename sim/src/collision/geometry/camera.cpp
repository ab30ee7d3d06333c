#include "bitstep/collision/camera.hpp"

#include "math/integer.hpp"
#include "math/rotation.hpp"

namespace bitstep {
namespace {

// The same direction, in components that leave room to rotate it.
Vec3 narrowed_direction(Wide x, Wide y, Wide z) {
    const auto size = [](Wide c) { return static_cast<UnsignedWide>(c < 0 ? -c : c); };
    const UnsignedWide all = size(x) | size(y) | size(z);
    const int excess = 64 - std::countl_zero(static_cast<std::uint64_t>(all >> 60));
    return vec3_of({static_cast<std::int64_t>(x >> excess), static_cast<std::int64_t>(y >> excess),
                    static_cast<std::int64_t>(z >> excess)});
}

// `right` and `up` count from the viewport's middle, and reach `rows` at its top.
Vec3 perspective_direction(Fixed fov, Fixed right, Fixed up, Fixed rows) {
    const Fixed half_turn = 180;
    const Wide degrees = std::clamp<Fixed>(fov, 0, half_turn).raw();
    const auto half_angle = static_cast<BinaryAngle>(degrees * quarter_turn / half_turn.raw());
    const Wide sine = unit_sin(half_angle);
    const Wide cosine = std::max<std::int64_t>(unit_cos(half_angle), 1);
    return narrowed_direction(right.raw() * sine, up.raw() * sine, -cosine * rows.raw());
}

Vec3 orthographic_offset(Fixed height, Fixed right, Fixed up, Fixed rows) {
    const auto in_world = [&](Fixed c) {
        const Wide product = Wide{c.raw()} * height.raw();
        return Fixed::from_raw(
            detail::saturate(detail::divide_rounded(product, Wide{2} * rows.raw())));
    };
    return {in_world(right), in_world(up), 0};
}

}  // namespace

Ray pick_ray(const Camera& camera, Fixed x, Fixed y, Fixed max_distance) {
    const Fixed rows = std::max(camera.viewport_height, Fixed::from_raw(1));
    const Fixed right = x + x - camera.viewport_width;
    const Fixed up = rows - y - y;
    Vec3 origin = camera.position;
    Vec3 ahead = vec3_of({0, 0, -(std::int64_t{1} << 60)});
    if (camera.projection == Projection::perspective) {
        ahead = perspective_direction(camera.fov, right, up, rows);
    } else {
        origin += camera.rotation * orthographic_offset(camera.height, right, up, rows);
    }
    return {origin, vec3_of(direction_of(raw_of(camera.rotation * ahead))), max_distance};
}

}  // namespace bitstep
