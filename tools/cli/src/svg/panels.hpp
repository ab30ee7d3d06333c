// The two views of a world. Each draws on the sheet's current panel, and adds to its legend.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "bitstep/collision/camera.hpp"
#include "bitstep/world/world.hpp"
#include "svg/sheet.hpp"

namespace bitstep::cli::svg {

inline constexpr std::size_t contacts_max = 20'000;

/// Without a camera it frames the colliders. `report` is that of the world's last tick, if there is
/// one: its hits are drawn in place of those that stand now, which handlers may have pushed apart.
void draw_3d(Sheet& sheet, Pixel size, const World& world, const std::optional<Camera>& camera,
             const Report* report);

/// Shows `area` of the world, in its pixels, as large as fits.
void draw_2d(Sheet& sheet, Pixel size, const World& world, const Extent& area);

/// Empty unless the world has a map with `Solids`.
[[nodiscard]] Extent map_extent(const World& world);
/// The map, and all that is not at least partly on it. It is empty for a world with nothing 2D.
[[nodiscard]] Extent extent_2d(const World& world);

/// Such as `actor 3 "crate"`.
[[nodiscard]] inline std::string title_of(const World& world, ActorId id) {
    const std::string name = world.name(id).empty() ? world.kind(id).str() : world.name(id).str();
    return "actor " + std::to_string(number(id)) + (name.empty() ? "" : " \"" + name + '"');
}

}  // namespace bitstep::cli::svg
