#include "svg/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "svg/panels.hpp"

namespace bitstep::cli::svg {

namespace {

constexpr Pixel default_size{960, 540};

bool has_3d(const World& world) {
    return std::ranges::any_of(world.actors(), [&](ActorId id) {
        return world.alive(id) && world.collider_count(id) > 0;
    });
}

std::optional<Pixel> given_size(const View& view) {
    if (view.size) return view.size;
    if (view.picture) return view.picture->size;
    if (!view.camera) return std::nullopt;
    // A viewport of a few units, such as 1 x 1 or 16 x 9, gives no more than a shape.
    const Pixel viewport{real(view.camera->viewport_width), real(view.camera->viewport_height)};
    if (viewport == Pixel{1, 1}) return std::nullopt;
    if (viewport.y >= 100) return viewport;
    return Pixel{std::ceil(default_size.y * viewport.x / viewport.y), default_size.y};
}

Extent with_margin(const Extent& extent) {
    const double margin = std::max(extent.size().x, extent.size().y) / 40;
    return {{extent.low.x - margin, extent.low.y - margin},
            {extent.high.x + margin, extent.high.y + margin}};
}

// A picture of a 2D world is taken to show its whole map or, with no map, its pixels from (0, 0).
Extent area_under(const Picture& picture, const World& world) {
    const Extent map = map_extent(world);
    return map.empty() ? Extent{{0, 0}, picture.size} : map;
}

}  // namespace

std::string overlay_of(const World& world, const Report* report, const View& view) {
    const Extent all_2d = extent_2d(world);
    const bool shows_3d = view.camera || (!view.area && (all_2d.empty() || has_3d(world)));
    const bool shows_2d = view.area || (!view.camera && !all_2d.empty());
    Pixel size = given_size(view).value_or(default_size);
    Sheet sheet{size.x};
    if (shows_3d) {
        sheet.begin_panel("3D", size.y);
        if (view.picture) sheet.add_picture(view.picture->data_uri);
        draw_3d(sheet, size, world, view.camera, report);
    }
    if (shows_2d) {
        const bool has_picture = view.picture && !shows_3d;
        const Extent area = view.area.value_or(has_picture ? area_under(*view.picture, world)
                                                           : with_margin(all_2d));
        if (!given_size(view))
            size.y = std::clamp(std::ceil(size.x * area.size().y / area.size().x), 120.0, size.x);
        sheet.begin_panel("2D", size.y);
        if (has_picture) sheet.add_picture(view.picture->data_uri);
        draw_2d(sheet, size, world, area);
    }
    return sheet.finish(fmt::format("{}, tick {}", world.game().name().view(), world.tick()));
}

}  // namespace bitstep::cli::svg
