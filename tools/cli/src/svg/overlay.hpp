#pragma once

#include <optional>
#include <string>

#include "bitstep/collision/camera.hpp"
#include "bitstep/world/world.hpp"
#include "svg/background.hpp"

namespace bitstep::cli::svg {

/// By default, the overlay shows all 3D and all 2D content.
struct OverlayOptions {
    /// `camera` selects the 3D panel and `area` the 2D panel.
    std::optional<Camera> camera;
    std::optional<PixelBounds> area;
    /// Of a panel. The default is the picture's, or the camera's viewport.
    std::optional<Pixel> size;
    /// Goes under the first panel.
    std::optional<BackgroundImage> background;
};

/// The collision overlay as an SVG file. `report` is that of the world's last tick, or null.
[[nodiscard]] std::string overlay_of(const World& world, const Report* report,
                                     const OverlayOptions& view);

}  // namespace bitstep::cli::svg
