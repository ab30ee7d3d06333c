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

std::optional<Pixel> given_size(const OverlayOptions& view) {
    if (view.size) return view.size;
    if (view.background) return view.background->size;
    if (!view.camera) return std::nullopt;
    // A viewport of a few units, such as 1 x 1 or 16 x 9, gives only the aspect ratio.
    const Pixel viewport{to_double(view.camera->viewport_width),
                         to_double(view.camera->viewport_height)};
    if (viewport == Pixel{1, 1}) return std::nullopt;
    if (viewport.y >= 100) return viewport;
    return Pixel{std::ceil(default_size.y * viewport.x / viewport.y), default_size.y};
}

PixelBounds with_margin(const PixelBounds& bounds) {
    const double margin = std::max(bounds.size().x, bounds.size().y) / 40;
    return {{bounds.low.x - margin, bounds.low.y - margin},
            {bounds.high.x + margin, bounds.high.y + margin}};
}

// A picture of a 2D world is taken to show its whole map or, with no map, its pixels from (0, 0).
PixelBounds area_under(const BackgroundImage& background, const World& world) {
    const PixelBounds map = map_bounds(world);
    return map.empty() ? PixelBounds{{0, 0}, background.size} : map;
}

}  // namespace

std::string overlay_of(const World& world, const Report* report, const OverlayOptions& view) {
    const PixelBounds all_2d = bounds_2d(world);
    const bool shows_3d = view.camera || (!view.area && (all_2d.empty() || has_3d(world)));
    const bool shows_2d = view.area || (!view.camera && !all_2d.empty());
    Pixel size = given_size(view).value_or(default_size);
    SvgWriter writer{size.x};
    if (shows_3d) {
        writer.begin_panel("3D", size.y);
        if (view.background) writer.add_background(view.background->data_uri);
        draw_3d(writer, size, world, view.camera, report);
    }
    if (shows_2d) {
        const bool has_background = view.background && !shows_3d;
        const PixelBounds area = view.area.value_or(
            has_background ? area_under(*view.background, world) : with_margin(all_2d));
        if (!given_size(view))
            size.y = std::clamp(std::ceil(size.x * area.size().y / area.size().x), 120.0, size.x);
        writer.begin_panel("2D", size.y);
        if (has_background) writer.add_background(view.background->data_uri);
        draw_2d(writer, size, world, area);
    }
    return writer.finish(fmt::format("{}, tick {}", world.game().name().view(), world.tick()));
}

}  // namespace bitstep::cli::svg
