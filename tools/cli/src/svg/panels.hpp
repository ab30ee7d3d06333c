// The 3D and 2D views of a world. Each draws on the writer's current panel, and adds to its legend.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "bitstep/collision/camera.hpp"
#include "bitstep/world/world.hpp"
#include "svg/svg_writer.hpp"

namespace bitstep::cli::svg {

inline constexpr std::size_t contacts_max = 20'000;

/// With no camera, the view fits all colliders. If the last tick's `report` is given, its hits are
/// drawn instead of the current ones, because handlers may have pushed those pairs apart.
void draw_3d(SvgWriter& writer, Pixel size, const World& world, const std::optional<Camera>& camera,
             const Report* report);

/// Shows `area` of the world, in its pixels, as large as fits.
void draw_2d(SvgWriter& writer, Pixel size, const World& world, const PixelBounds& area);

/// Empty unless the world has a map with `Solids`.
[[nodiscard]] PixelBounds map_bounds(const World& world);
/// The map, and all that is not at least partly on it. It is empty for a world with nothing 2D.
[[nodiscard]] PixelBounds bounds_2d(const World& world);

/// Such as `actor 3 "crate"`.
[[nodiscard]] inline std::string title_of(const World& world, ActorId id) {
    const std::string name = world.name(id).empty() ? world.kind(id).str() : world.name(id).str();
    return "actor " + std::to_string(number(id)) + (name.empty() ? "" : " \"" + name + '"');
}

}  // namespace bitstep::cli::svg
