#pragma once

#include <cstdint>

#include "bitstep/collision/query.hpp"

namespace bitstep {

enum class Projection : std::uint8_t { perspective, orthographic };

/// Looks along its local -Z, with its local +Y at the top of the viewport.
struct Camera {
    Vec3 position;
    Quat rotation;
    Projection projection = Projection::perspective;
    /// The vertical field of view of a perspective camera, in degrees between 0 and 180.
    Fixed fov = 60;
    /// How many world units an orthographic camera sees from top to bottom.
    Fixed height = 10;
    Fixed viewport_width = 1;
    Fixed viewport_height = 1;
};

/// The ray through a point of the viewport, whose origin is at the top left with y down.
[[nodiscard]] Ray pick_ray(const Camera& camera, Fixed x, Fixed y, Fixed max_distance);

}  // namespace bitstep
