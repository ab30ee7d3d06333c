#include <fmt/format.h>

#include <cmath>
#include <map>

#include "bitstep/limits.hpp"
#include "tiled/layer.hpp"
#include "tiled/tile_data.hpp"

namespace bitstep::levels {

namespace {

constexpr std::size_t different_tiles_max = 1 << 20;

/// What a tile puts in its cell.
struct Stamp {
    Surface surface = Surface::none;
    /// From the cell's top left. Nothing for the whole cell.
    std::optional<std::vector<Area>> parts;
};

std::vector<Node> chunks_of(const TiledLayer& layer) {
    const std::optional<Node> chunks = layer.node.find("chunks");
    return chunks ? chunks->items() : std::vector{layer.node};
}

Area area_of(const TiledMap& map, const TiledLayer& layer, const Node& chunk) {
    const auto start = [&](std::string_view key, std::int64_t cell, double offset) {
        const std::optional<Node> place = chunk.find(key);
        return (place ? place->integer(-pixel_max, pixel_max) * cell : 0) + std::llround(offset);
    };
    const std::int64_t left = start("x", map.cell_width, layer.offset.x);
    const std::int64_t top = start("y", map.cell_height, layer.offset.y);
    return {left, top, left + chunk["width"].integer(0, map_side_max) * map.cell_width,
            top + chunk["height"].integer(0, map_side_max) * map.cell_height};
}

Stamp stamp_of(TiledMap& map, const TiledLayer& layer, std::uint32_t id) {
    const Tile* tile = map.tilesets.find(id);
    if (tile == nullptr) return {};
    Stamp stamp{map.selection.surface_of(layer.index, tile->labels)};
    if (stamp.surface == Surface::none) return stamp;
    // An image that is not the size of a cell stands on the cell's bottom left corner.
    const double top = static_cast<double>(map.cell_height) - tile->size.y;
    stamp.parts = map.shapes_of(layer, *tile, [&](Spot spot) {
        return Spot{spot.x + tile->offset.x, spot.y + tile->offset.y + top};
    });
    if (stamp.parts == std::vector{Area{0, 0, map.cell_width, map.cell_height}})
        stamp.parts.reset();
    return stamp;
}

void press(TiledMap& map, const TiledLayer& layer, const Stamp& stamp, std::int64_t x,
           std::int64_t y) {
    if (!stamp.parts) {
        map.canvas.add_cell({x, y, x + map.cell_width, y + map.cell_height}, stamp.surface,
                            layer.name);
        return;
    }
    for (const Area& part : *stamp.parts) {
        map.canvas.add_box({x + part.left, y + part.top, x + part.right, y + part.bottom},
                           stamp.surface, layer.name);
    }
}

}  // namespace

std::vector<Area> tile_layer_areas(const TiledMap& map, const TiledLayer& layer) {
    std::vector<Area> areas;
    for (const Node& chunk : chunks_of(layer)) areas.push_back(area_of(map, layer, chunk));
    return areas;
}

void read_tile_layer(TiledMap& map, const TiledLayer& layer) {
    std::map<std::uint32_t, Stamp> stamps;
    std::int64_t cells = 0;
    for (const Node& chunk : chunks_of(layer)) {
        const Area area = area_of(map, layer, chunk);
        const std::int64_t columns = (area.right - area.left) / map.cell_width;
        const std::int64_t count = columns * ((area.bottom - area.top) / map.cell_height);
        cells += count;
        if (cells > map_cells_max)
            layer.node.refuse(fmt::format("has more than the {} cells of a map", map_cells_max));
        const std::vector<std::uint32_t> ids = read_tile_data(layer.node, chunk["data"], count);
        for (std::int64_t cell = 0; cell < count; ++cell) {
            if (ids[cell] == 0) continue;
            const auto [stamp, is_new] = stamps.try_emplace(ids[cell]);
            if (is_new) stamp->second = stamp_of(map, layer, ids[cell]);
            if (stamps.size() > different_tiles_max)
                layer.node.refuse(
                    fmt::format("has more than {} different tiles", different_tiles_max));
            press(map, layer, stamp->second, area.left + cell % columns * map.cell_width,
                  area.top + cell / columns * map.cell_height);
        }
    }
}

}  // namespace bitstep::levels
