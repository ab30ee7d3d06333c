#include <fmt/format.h>

#include <cmath>
#include <map>

#include "bitstep/limits.hpp"
#include "tiled/layer.hpp"
#include "tiled/tile_data.hpp"

namespace bitstep::levels {

namespace {

constexpr std::size_t different_tiles_max = 1 << 20;

/// What a tile adds to the scene at each cell that has it.
struct CellCollision {
    LayerRole role = LayerRole::none;
    /// Relative to the cell's top left corner. Nothing means the whole cell.
    std::optional<std::vector<PixelRect>> rects;
};

std::vector<JsonValue> chunks_of(const TiledLayer& layer) {
    const std::optional<JsonValue> chunks = layer.value.find("chunks");
    return chunks ? chunks->items() : std::vector{layer.value};
}

PixelRect bounds_of(const TiledMap& map, const TiledLayer& layer, const JsonValue& chunk) {
    const auto start = [&](std::string_view key, std::int64_t cell, double offset) {
        const std::optional<JsonValue> place = chunk.find(key);
        return (place ? place->integer(-pixel_max, pixel_max) * cell : 0) + std::llround(offset);
    };
    const std::int64_t left = start("x", map.cell_width, layer.offset.x);
    const std::int64_t top = start("y", map.cell_height, layer.offset.y);
    return {left, top, left + chunk["width"].integer(0, map_side_max) * map.cell_width,
            top + chunk["height"].integer(0, map_side_max) * map.cell_height};
}

CellCollision collision_of(TiledMap& map, const TiledLayer& layer, std::uint32_t flagged_gid) {
    const std::optional<TileInstance> instance = map.gids.find(flagged_gid);
    if (!instance) return {};
    const LayerRole role = map.selection.role_of(layer.index, instance->labels({}));
    if (role == LayerRole::none || role == LayerRole::marker) return {role};

    const PointF cell{static_cast<double>(map.cell_width), static_cast<double>(map.cell_height)};
    const PointF size = instance->layout.scales_to_grid ? cell : instance->tile->size;
    const Transform2d draw = instance->drawn_at(size);
    // The image's bottom left corner is drawn at the cell's bottom left corner.
    const auto rects = map.collision_rects(layer, *instance, [&](PointF point) {
        const PointF drawn = draw(point);
        return PointF{drawn.x, drawn.y + cell.y - size.y};
    });
    if (!rects && (size.x > cell.x || size.y > cell.y)) {
        map.builder.warn(
            layer.name,
            fmt::format("tile {} is {} x {} px, but only its cell of {} x {} px is taken; give it "
                        "a rectangular collision shape in the tileset",
                        instance->gid, size.x, size.y, cell.x, cell.y));
    }
    if (rects == std::vector{PixelRect{0, 0, map.cell_width, map.cell_height}}) return {role};
    return {role, rects};
}

void place_tile(TiledMap& map, const TiledLayer& layer, const CellCollision& collision,
                std::int64_t x, std::int64_t y) {
    if (!collision.rects) {
        map.builder.add_cell({x, y, x + map.cell_width, y + map.cell_height}, collision.role,
                             layer.name);
        return;
    }
    for (const PixelRect& rect : *collision.rects) {
        map.builder.add_actor({x + rect.left, y + rect.top, x + rect.right, y + rect.bottom},
                              collision.role, layer.name);
    }
}

}  // namespace

std::vector<PixelRect> chunk_bounds(const TiledMap& map, const TiledLayer& layer) {
    std::vector<PixelRect> all;
    for (const JsonValue& chunk : chunks_of(layer)) all.push_back(bounds_of(map, layer, chunk));
    return all;
}

void read_tile_layer(TiledMap& map, const TiledLayer& layer) {
    std::map<std::uint32_t, CellCollision> by_gid;
    for (const JsonValue& chunk : chunks_of(layer)) {
        const PixelRect bounds = bounds_of(map, layer, chunk);
        const std::int64_t columns = (bounds.right - bounds.left) / map.cell_width;
        const std::int64_t count = columns * ((bounds.bottom - bounds.top) / map.cell_height);
        const std::vector<std::uint32_t> gids = read_tile_data(layer.value, chunk["data"], count);
        for (std::int64_t cell = 0; cell < count; ++cell) {
            if (gids[cell] == 0) continue;
            const auto [entry, is_new] = by_gid.try_emplace(gids[cell]);
            if (is_new) entry->second = collision_of(map, layer, gids[cell]);
            if (by_gid.size() > different_tiles_max)
                layer.value.fail(
                    fmt::format("has more than {} different tiles", different_tiles_max));
            place_tile(map, layer, entry->second, bounds.left + cell % columns * map.cell_width,
                       bounds.top + cell / columns * map.cell_height);
        }
    }
}

}  // namespace bitstep::levels
