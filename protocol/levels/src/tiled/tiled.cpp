// Tiled's JSON map format: https://doc.mapeditor.org/en/stable/reference/json-map-format/
#include <fmt/format.h>

#include <numeric>

#include "bitstep/limits.hpp"
#include "formats.hpp"
#include "tiled/layer.hpp"

namespace bitstep::levels {

namespace {

struct LayerList {
    std::vector<TiledLayer> layers;
    std::vector<LayerPath> paths;

    void collect(const Node& group, const LayerPath& outer_path, Spot outer_offset) {
        for (const Node& layer : group.items_of("layers")) {
            LayerPath path = outer_path;
            path.push_back(layer["name"].text());
            const Spot offset{outer_offset.x + layer.number_or("offsetx", 0),
                              outer_offset.y + layer.number_or("offsety", 0)};
            if (layer["type"].text() == "group") {
                collect(layer, path, offset);
            } else {
                layers.push_back({layer, layers.size(), joined(path), offset});
                paths.push_back(path);
            }
        }
    }
};

bool holds_tiles(const TiledLayer& layer) {
    return layer.node["type"].text() == "tilelayer";
}

// An infinite map's header does not give its size. All its layers count, chosen or not, since the
// map is walled in and a floor that is only drawn must be inside.
Area extent_of(const Node& header, const TiledMap& map, const std::vector<TiledLayer>& layers) {
    const std::optional<Node> infinite = header.find("infinite");
    if (!infinite || !infinite->flag()) {
        return {0, 0, header["width"].integer(1, INT32_MAX) * map.cell_width,
                header["height"].integer(1, INT32_MAX) * map.cell_height};
    }
    Area extent = map.canvas.around_boxes({0, 0, 1, 1});
    for (const TiledLayer& layer : layers) {
        if (!holds_tiles(layer)) continue;
        for (const Area& area : tile_layer_areas(map, layer)) extent = extent.joined(area);
    }
    return extent;
}

}  // namespace

std::optional<std::vector<Area>> TiledMap::shapes_of(const TiledLayer& layer, const Tile& tile,
                                                     const std::function<Spot(Spot)>& place) {
    if (!tile.doubt.empty())
        canvas.warn(layer.name,
                    "tiles are taken whole, as their shapes are unknown: " + tile.doubt);
    if (tile.shapes.empty()) return std::nullopt;
    std::vector<Area> areas;
    for (Figure shape : tile.shapes) {
        for (Spot& corner : shape.corners) corner = place(corner);
        const Boxes boxes = boxes_of(shape);
        if (!boxes.lost.empty()) {
            canvas.warn(layer.name, fmt::format("tile {} is taken whole: boxes cannot express {}",
                                                tile.labels.front(), boxes.lost));
            return std::nullopt;
        }
        areas.insert(areas.end(), boxes.areas.begin(), boxes.areas.end());
    }
    return areas;
}

void import_tiled(const Node& header, const Options& options, Canvas& canvas) {
    if (options.level) refuse("a Tiled map has no levels to choose from");
    if (const std::string grid = header.text_or("orientation", "orthogonal");
        grid != "orthogonal") {
        header["orientation"].refuse(
            fmt::format("the map is {}, and only an orthogonal one is made of boxes", grid));
    }
    LayerList list;
    list.collect(header, {}, {});
    const std::int64_t width = header["tilewidth"].integer(1, tile_size_max);
    const std::int64_t height = header["tileheight"].integer(1, tile_size_max);
    const Spot cell{static_cast<double>(width), static_cast<double>(height)};
    TiledMap map{
        options, canvas, {options, list.paths}, {header.items_of("tilesets"), options, "", cell},
        width,   height};

    // Objects come first, because they can widen an infinite map.
    for (const TiledLayer& layer : list.layers) {
        if (!map.selection.includes(layer.index) || holds_tiles(layer)) continue;
        if (const std::string type = layer.node["type"].text(); type == "objectgroup") {
            read_object_layer(map, layer);
        } else {
            canvas.warn(layer.name, fmt::format("left out, as its type is {}", type));
        }
    }
    canvas.lay_out(extent_of(header, map, list.layers), std::gcd(width, height));
    for (const TiledLayer& layer : list.layers) {
        if (map.selection.includes(layer.index) && holds_tiles(layer)) read_tile_layer(map, layer);
    }
    map.selection.check_values();
}

}  // namespace bitstep::levels
