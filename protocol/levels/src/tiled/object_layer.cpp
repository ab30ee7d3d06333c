#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <utility>

#include "tiled/layer.hpp"

namespace bitstep::levels {

namespace {

/// An object that others start from, which counts its tile ids in a tileset of its own.
struct Template {
    Node object;
    Tilesets tilesets;
};

Result<Template> load_template(const TiledMap& map, const std::string& path) {
    const Result<Node> file = Node::load(map.options, path);
    if (!file) return file.error();
    std::vector<Node> tilesets;
    if (std::optional<Node> tileset = file->find("tileset"))
        tilesets.push_back(*std::move(tileset));
    return Template{
        (*file)["object"],
        {tilesets, map.options, std::filesystem::path{path}.parent_path(), map.tilesets.cell()}};
}

class ObjectLayer {
public:
    ObjectLayer(TiledMap& map, const TiledLayer& layer) : map_(map), layer_(layer) {}

    void read(const Node& node) {
        const std::optional<Node> path = node.find("template");
        if (!path) return add({node}, map_.tilesets);
        auto known = templates_.find(path->text());
        if (known == templates_.end())
            known = templates_.emplace(path->text(), load_template(map_, path->text())).first;
        Result<Template>& base = known->second;
        if (base)
            return add({node, base->object}, node.find("gid") ? map_.tilesets : base->tilesets);
        warn({node},
             fmt::format("is left out: template {}: {}", path->text(), base.error().text()));
    }

private:
    void add(const TiledObject& object, Tilesets& tilesets) {
        const std::optional<Node> id = object.find("gid");
        const Tile* tile =
            id ? tilesets.find(static_cast<std::uint32_t>(id->integer(0, UINT32_MAX))) : nullptr;
        const std::string name = object.text("name");
        std::vector<std::string> labels{name, object.text("type"), object.text("class")};
        if (tile != nullptr) labels.insert(labels.end(), tile->labels.begin(), tile->labels.end());
        const Surface surface = map_.selection.surface_of(layer_.index, labels);
        if (surface == Surface::none) return;

        const Boxes boxes =
            tile != nullptr ? tile_boxes(object, *tile) : boxes_in_map(Figure::of(object));
        for (const Area& area : boxes.areas)
            map_.canvas.add_box(area, surface, name.empty() ? layer_.name : name);
        if (boxes.lost.empty()) return;
        warn(object, fmt::format("is {}left out: boxes cannot express {}",
                                 boxes.areas.empty() ? "" : "partly ", boxes.lost));
    }

    [[nodiscard]] Spot in_map(Spot spot) const {
        return {spot.x + layer_.offset.x, spot.y + layer_.offset.y};
    }

    [[nodiscard]] Boxes boxes_in_map(Figure figure) const {
        for (Spot& corner : figure.corners) corner = in_map(corner);
        return boxes_of(figure);
    }

    // A tile object is its tile, stretched to the object's size.
    Boxes tile_boxes(const TiledObject& object, const Tile& tile) {
        const auto stretch = [&](std::string_view key, double size) {
            return object.number(key) > 0 ? object.number(key) / size : 1;
        };
        const Spot scale{stretch("width", tile.size.x), stretch("height", tile.size.y)};
        const auto place = [&](Spot spot) {
            return object.placed(
                {(spot.x + tile.offset.x - tile.anchor.x * tile.size.x) * scale.x,
                 (spot.y + tile.offset.y - tile.anchor.y * tile.size.y) * scale.y});
        };
        auto parts = map_.shapes_of(layer_, tile, [&](Spot spot) { return in_map(place(spot)); });
        if (parts) return {*std::move(parts)};
        Figure whole = Figure::rectangle(tile.size);
        for (Spot& corner : whole.corners) corner = place(corner);
        return boxes_in_map(whole);
    }

    void warn(const TiledObject& object, const std::string& what) {
        const std::string name = object.text("name");
        map_.canvas.warn(layer_.name, fmt::format("object {}{} at ({:g}, {:g}) {}",
                                                  object.own.number_or("id", 0),
                                                  name.empty() ? "" : " \"" + name + '"',
                                                  object.number("x"), object.number("y"), what));
    }

    TiledMap& map_;
    const TiledLayer& layer_;
    std::map<std::string, Result<Template>> templates_;
};

}  // namespace

void read_object_layer(TiledMap& map, const TiledLayer& layer) {
    ObjectLayer reader{map, layer};
    for (const Node& object : layer.node["objects"].items()) reader.read(object);
}

}  // namespace bitstep::levels
