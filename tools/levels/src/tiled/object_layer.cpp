#include <fmt/format.h>

#include <utility>

#include "tiled/layer.hpp"
#include "tiled/object.hpp"

namespace bitstep::levels {

namespace {

Labels labels_of_object(const TiledObject& object, const std::optional<TileInstance>& tile) {
    Labels labels;
    if (tile) {
        labels = tile->labels(object.properties);
    } else {
        for (const auto& [name, value] : object.properties)
            labels.push_back(property_label(name, value));
    }
    labels.insert(labels.end(), {object.name, object.class_name});
    return labels;
}

// From a tile's image to its object's coordinates. An object with no size has its tile's size.
Transform2d image_to_object(const TiledObject& object, const TileInstance& instance) {
    const PointF size{object.size.x > 0 ? object.size.x : instance.tile->size.x,
                      object.size.y > 0 ? object.size.y : instance.tile->size.y};
    const PointF origin{instance.layout.alignment.x * size.x, instance.layout.alignment.y * size.y};
    return [origin, draw = instance.drawn_at(size)](PointF point) {
        const PointF drawn = draw(point);
        return PointF{drawn.x - origin.x, drawn.y - origin.y};
    };
}

Boxes boxes_of_object(TiledMap& map, const TiledLayer& layer, const TiledObject& object,
                      const std::optional<TileInstance>& tile, LayerRole role) {
    const Transform2d to_object =
        tile ? image_to_object(object, *tile) : Transform2d{std::identity{}};
    const Transform2d to_map = [&](PointF point) {
        const PointF in_layer = object.to_layer(to_object(point));
        return PointF{in_layer.x + layer.offset.x, in_layer.y + layer.offset.y};
    };
    const ObjectShape outline =
        (tile ? ObjectShape::rectangle(tile->tile->size) : object.shape).transformed(to_map);
    if (role == LayerRole::marker) return {{top_left_pixel(outline)}};
    auto rects = tile ? map.collision_rects(layer, *tile, to_map) : std::nullopt;
    return rects ? Boxes{*std::move(rects)} : to_boxes(outline);
}

void add_object(TiledMap& map, const TiledLayer& layer, const JsonValue& value) {
    const TiledObject object = read_object(value, map.file, map.files);
    const std::optional<TileInstance> tile =
        object.gid_template != nullptr ? map.gids.find_in_template(object.gid, *object.gid_template)
                                       : map.gids.find(object.gid);
    const LayerRole role = map.selection.role_of(layer.index, labels_of_object(object, tile));
    if (role == LayerRole::none) return;

    const Boxes boxes = boxes_of_object(map, layer, object, tile, role);
    for (const PixelRect& rect : boxes.rects)
        map.builder.add_actor(rect, role, object.name.empty() ? layer.name : object.name);
    if (boxes.unsupported.empty()) return;
    map.builder.warn(
        layer.name,
        fmt::format("object {}{} at ({:g}, {:g}) is {}left out: boxes cannot express {}",
                    value.number_or("id", 0), object.name.empty() ? "" : " \"" + object.name + '"',
                    object.position.x, object.position.y, boxes.rects.empty() ? "" : "partly ",
                    boxes.unsupported));
}

}  // namespace

void read_object_layer(TiledMap& map, const TiledLayer& layer) {
    for (const JsonValue& object : layer.value["objects"].items()) add_object(map, layer, object);
}

}  // namespace bitstep::levels
