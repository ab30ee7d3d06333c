// Tiled's JSON map format: https://doc.mapeditor.org/en/stable/reference/json-map-format/
// An XML map has the same layout here, because tmx.cpp converts it.
#include <fmt/format.h>

#include <numeric>

#include "bitstep/limits.hpp"
#include "formats.hpp"
#include "tiled/layer.hpp"

namespace bitstep::levels {

namespace {

// A few kilobytes of compressed data can fill the largest layer, so the total needs its own limit.
constexpr std::int64_t selected_cells_max = 16 * map_cells_max;

struct LayerList {
    std::vector<TiledLayer> layers;
    std::vector<LayerPath> paths;

    void collect(const JsonValue& group, const LayerPath& outer_path, PointF outer_offset) {
        if (path_text(outer_path).size() > path_bytes_max)
            group.fail(fmt::format("the group's path is longer than {} bytes", path_bytes_max));
        for (const JsonValue& layer : group.items_or_empty("layers")) {
            LayerPath path = outer_path;
            path.push_back(layer["name"].text());
            const PointF offset{outer_offset.x + layer.number_or("offsetx", 0),
                                outer_offset.y + layer.number_or("offsety", 0)};
            if (layer["type"].text() == "group") {
                collect(layer, path, offset);
            } else {
                layers.push_back({layer, layers.size(), path_text(path), offset});
                paths.push_back(path);
            }
        }
    }
};

bool is_tile_layer(const TiledLayer& layer) {
    return layer.value["type"].text() == "tilelayer";
}

// The width and height of an infinite map mean nothing, so its chunks give the extent. Layers that
// are not selected count too: everything outside a scene's map is wall.
PixelRect extent_of(const TiledMap& map, const std::vector<TiledLayer>& layers) {
    const JsonValue& root = map.file.root;
    if (!root.is_set("infinite")) {
        return {0, 0, root["width"].integer(1, INT32_MAX) * map.cell_width,
                root["height"].integer(1, INT32_MAX) * map.cell_height};
    }
    PixelRect extent = map.builder.bounds_with_actors({0, 0, 1, 1});
    for (const TiledLayer& layer : layers) {
        if (!is_tile_layer(layer)) continue;
        for (const PixelRect& chunk : chunk_bounds(map, layer)) extent = extent.united(chunk);
    }
    return extent;
}

// Runs before any layer is decompressed. `tile` is the size of the scene's cells.
void check_cell_counts(const TiledMap& map, const std::vector<TiledLayer>& selected,
                       std::int64_t tile) {
    std::int64_t total = 0;
    for (const TiledLayer& layer : selected) {
        const std::int64_t before = total;
        for (const PixelRect& chunk : chunk_bounds(map, layer)) {
            total += (chunk.right - chunk.left) / tile * ((chunk.bottom - chunk.top) / tile);
            if (total - before > map_cells_max)
                layer.value.fail(fmt::format("has more than the {} cells of a map", map_cells_max));
        }
        if (total > selected_cells_max)
            fail(fmt::format("the chosen layers have more than {} cells", selected_cells_max));
    }
}

void read_layers(TiledMap& map, const std::vector<TiledLayer>& layers) {
    // Objects come first, because they can enlarge an infinite map.
    std::vector<TiledLayer> tile_layers;
    for (const TiledLayer& layer : layers) {
        if (!map.selection.includes(layer.index)) continue;
        if (is_tile_layer(layer)) {
            tile_layers.push_back(layer);
        } else if (const std::string type = layer.value["type"].text(); type == "objectgroup") {
            read_object_layer(map, layer);
        } else {
            map.builder.warn(layer.name, fmt::format("left out, as its type is {}", type));
        }
    }
    const std::int64_t tile = std::gcd(map.cell_width, map.cell_height);
    map.builder.create_map(extent_of(map, layers), tile);
    check_cell_counts(map, tile_layers, tile);
    for (const TiledLayer& layer : tile_layers) read_tile_layer(map, layer);
}

}  // namespace

std::optional<std::vector<PixelRect>> TiledMap::collision_rects(const TiledLayer& layer,
                                                                const TileInstance& instance,
                                                                const Transform2d& transform) {
    if (instance.tile->shapes.empty()) return std::nullopt;
    std::vector<PixelRect> rects;
    for (const ObjectShape& shape : instance.tile->shapes) {
        const Boxes boxes = to_boxes(shape.transformed(transform));
        if (!boxes.unsupported.empty()) {
            const std::string tile =
                instance.gid != 0 ? fmt::format("tile {}", instance.gid) : "a template's tile";
            builder.warn(layer.name, fmt::format("{} is taken whole: boxes cannot express {}", tile,
                                                 boxes.unsupported));
            return std::nullopt;
        }
        rects.insert(rects.end(), boxes.rects.begin(), boxes.rects.end());
    }
    return rects;
}

void import_tiled(const JsonValue& root, const Options& options, SceneBuilder& builder) {
    if (options.level) fail("a Tiled map has no levels to choose from");
    if (const std::string grid = root.text_or("orientation", "orthogonal"); grid != "orthogonal") {
        root["orientation"].fail(
            fmt::format("the map is {}, and only an orthogonal one is made of boxes", grid));
    }
    LayerList list;
    list.collect(root, {}, {});
    const std::int64_t width = root["tilewidth"].integer(1, tile_size_max);
    const std::int64_t height = root["tileheight"].integer(1, tile_size_max);
    const PointF cell{static_cast<double>(width), static_cast<double>(height)};
    const TiledFile file{root};
    FileCache files{options};
    TiledMap map{file, files, builder, {options, list.paths}, {file, files, cell}, width, height};
    read_layers(map, list.layers);
    map.selection.check_values();
}

}  // namespace bitstep::levels
