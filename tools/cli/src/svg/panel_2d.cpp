#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "bitstep/overlay.hpp"
#include "svg/panels.hpp"

namespace bitstep::cli::svg {

namespace {

struct Look {
    std::string_view name;
    std::string_view colour;
};

// In the order of `Outline::Kind`.
constexpr std::array<Look, 6> looks{{{"solid", "#8b9bb4"},
                                     {"one-way", "#ffa657"},
                                     {"body", "#58a6ff"},
                                     {"lift", "#d2a8ff"},
                                     {"trigger", "#f2cc60"},
                                     {"kinematic", "#f778ba"}}};
constexpr std::string_view wall_colour = "#4b5668";
constexpr std::string_view velocity_colour = "#56d364";
constexpr std::string_view squashed_colour = "#ffffff";
constexpr std::string_view open_edge_colour = "#39c5cf";
// A velocity's arrow ends where the body would be after this many ticks.
constexpr int velocity_ticks = 8;

Extent extent_of(const Outline& outline) {
    const Vec3& low = outline.segments[0].from;
    const Vec3& high = outline.segments[2].from;
    return {{real(low.x), real(low.y)}, {real(high.x), real(high.y)}};
}

std::string rectangle_path(const Extent& box) {
    return outline_of(
        std::array{box.low, Pixel{box.high.x, box.low.y}, box.high, Pixel{box.low.x, box.high.y}});
}

class Panel2d {
public:
    Panel2d(Sheet& sheet, Pixel size, const World& world, const Extent& area)
        : sheet_(sheet),
          size_(size),
          world_(world),
          centre_(area.centre()),
          scale_(std::min(size.x / area.size().x, size.y / area.size().y)) {}

    void draw_map() {
        const Extent map = map_extent(world_);
        if (map.empty()) return;
        const Solids solids = *world_.solids();
        const std::string walls = cells_path(solids.wall, 1);
        const std::string one_ways = cells_path(solids.oneway, 0.25);
        sheet_.add_area(rectangle_path(on_panel(map)), wall_colour, 0.12);
        sheet_.add_area(walls, wall_colour, 0.7);
        sheet_.add_area(one_ways, look_of(Outline::Kind::one_way).colour, 0.7);
        if (!walls.empty()) sheet_.add_key(wall_colour, "wall cell");
        if (!one_ways.empty())
            sheet_.add_key(look_of(Outline::Kind::one_way).colour, "one-way cell");
        draw_open_edges(on_panel(map), solids.open_edges);
    }

    void draw_colliders(std::span<const Outline> colliders) {
        std::vector<Drawn> all;
        std::map<Outline::Kind, std::size_t> counts;
        for (const Outline& each : colliders) {
            ++counts[each.kind];
            const Extent box = on_panel(extent_of(each));
            if (!box.meets({{0, 0}, size_})) continue;
            const bool is_trigger = each.kind == Outline::Kind::trigger;
            all.push_back({.colour = std::string{look_of(each.kind).colour},
                           .title = fmt::format("{}, {}", title_of(world_, each.actor),
                                                look_of(each.kind).name),
                           .label = world_.name(each.actor).str(),
                           .extent = box,
                           .outline = rectangle_path(box),
                           .dashed = is_trigger && world_.occupants(each.actor).empty()});
        }
        sheet_.add_colliders(std::move(all));
        for (const auto& [kind, count] : counts) {
            sheet_.add_key(look_of(kind).colour, fmt::format("{} ({})", look_of(kind).name, count),
                           kind == Outline::Kind::trigger);
        }
    }

    void draw_motion(std::span<const Outline> colliders) {
        bool any_moves = false;
        bool any_stands = false;
        bool any_squashed = false;
        for (const Outline& each : colliders) {
            const std::optional<Body> body = world_.body(each.actor);
            const Extent box = extent_of(each);
            if (!body || !on_panel(box).meets({{0, 0}, size_})) continue;
            const Pixel from = on_panel(box.centre());
            const double reach = velocity_ticks * scale_;
            sheet_.add_arrow(from,
                             {from.x + real(body->vx) * reach, from.y + real(body->vy) * reach},
                             velocity_colour);
            if (body->on_ground) {
                sheet_.add_dot(on_panel(Pixel{box.centre().x, box.high.y}), hit_colour,
                               title_of(world_, each.actor) + " is on the ground");
            }
            if (body->squashed) {
                sheet_.add_dot(from, squashed_colour,
                               title_of(world_, each.actor) + " is squashed");
            }
            any_squashed = any_squashed || body->squashed;
            any_moves = any_moves || body->vx != 0 || body->vy != 0;
            any_stands = any_stands || body->on_ground;
        }
        if (any_moves) sheet_.add_key(velocity_colour, "velocity");
        if (any_stands) sheet_.add_key(hit_colour, "on ground");
        if (any_squashed) sheet_.add_key(squashed_colour, "squashed");
    }

private:
    static const Look& look_of(Outline::Kind kind) { return looks[static_cast<std::size_t>(kind)]; }

    // What is far outside is drawn just outside, as viewers cannot draw huge shapes.
    [[nodiscard]] Pixel on_panel(Pixel place) const {
        return {std::clamp(size_.x / 2 + (place.x - centre_.x) * scale_, -10.0, size_.x + 10),
                std::clamp(size_.y / 2 + (place.y - centre_.y) * scale_, -10.0, size_.y + 10)};
    }
    [[nodiscard]] Extent on_panel(const Extent& box) const {
        return {on_panel(box.low), on_panel(box.high)};
    }

    void draw_open_edges(const Extent& map, std::span<const Edge> edges) {
        constexpr double thickness = 2;
        std::string path;
        for (const Edge edge : edges) {
            Extent strip = map;
            if (edge == Edge::left) strip.high.x = map.low.x + thickness;
            if (edge == Edge::right) strip.low.x = map.high.x - thickness;
            if (edge == Edge::top) strip.high.y = map.low.y + thickness;
            if (edge == Edge::bottom) strip.low.y = map.high.y - thickness;
            path += rectangle_path(strip);
        }
        if (path.empty()) return;
        sheet_.add_area(path, open_edge_colour, 0.7);
        sheet_.add_key(open_edge_colour, "open edge");
    }

    // Each run of a glyph in a row is one rectangle, over that fraction of the row's height.
    [[nodiscard]] std::string cells_path(Glyph glyph, double fraction) const {
        const double tile = world_.solids()->tile;
        std::string path;
        for (std::int32_t y = 0; y < world_.map_height(); ++y) {
            for (std::int32_t x = 0; x < world_.map_width(); ++x) {
                const std::int32_t first = x;
                while (world_.cell(x, y) == glyph) ++x;
                if (x == first) continue;
                const Extent run =
                    on_panel({{first * tile, y * tile}, {x * tile, (y + fraction) * tile}});
                if (run.meets({{0, 0}, size_})) path += rectangle_path(run);
            }
        }
        return path;
    }

    Sheet& sheet_;
    Pixel size_;
    const World& world_;
    Pixel centre_;
    double scale_;
};

}  // namespace

void draw_2d(Sheet& sheet, Pixel size, const World& world, const Extent& area) {
    const std::vector<Outline> colliders = outlines(world);
    Panel2d panel{sheet, size, world, area};
    panel.draw_map();
    panel.draw_colliders(colliders);
    panel.draw_motion(colliders);
}

Extent map_extent(const World& world) {
    if (!world.solids() || world.map_width() == 0) return {};
    const double tile = world.solids()->tile;
    return {{0, 0}, {tile * world.map_width(), tile * world.map_height()}};
}

Extent extent_2d(const World& world) {
    const Extent map = map_extent(world);
    Extent all = map;
    for (const Outline& each : outlines(world)) {
        const Extent box = extent_of(each);
        if (box.meets(map)) continue;
        all.add(box.low);
        all.add(box.high);
    }
    return all;
}

}  // namespace bitstep::cli::svg
