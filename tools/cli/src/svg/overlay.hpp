#pragma once

#include <optional>
#include <string>

#include "bitstep/collision/camera.hpp"
#include "bitstep/world/world.hpp"
#include "svg/picture.hpp"

namespace bitstep::cli::svg {

/// How to look at a world. With nothing set, all that it has of 3D and of 2D is framed.
struct View {
    /// Either of these shows only its own side of the world, unless both are set.
    std::optional<Camera> camera;
    std::optional<Extent> area;
    /// Of a panel. The default is the picture's, or the camera's viewport.
    std::optional<Pixel> size;
    /// Goes under the first panel.
    std::optional<Picture> picture;
};

/// The collision overlay as an SVG file. `report` is that of the world's last tick, or null.
[[nodiscard]] std::string overlay_of(const World& world, const Report* report, const View& view);

}  // namespace bitstep::cli::svg
