#include "tiled/object.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace bitstep::levels {

namespace {

// Nothing for a rectangle, which has no member that marks it.
std::optional<ObjectShape> explicit_shape(const JsonValue& object, PointF size) {
    for (const auto& [key, what] :
         {std::pair{"ellipse", "an ellipse"}, {"capsule", "a capsule"}, {"point", "a point"}}) {
        if (!object.is_set(key)) continue;
        ObjectShape bounds = ObjectShape::rectangle(object.is_set("point") ? PointF{} : size);
        bounds.unsupported = what;
        return bounds;
    }
    const std::optional<JsonValue> polygon = object.find("polygon");
    const std::optional<JsonValue> points = polygon ? polygon : object.find("polyline");
    if (!points) return std::nullopt;
    ObjectShape shape{.closed = polygon.has_value()};
    for (const JsonValue& point : points->items())
        shape.vertices.push_back({point["x"].number(), point["y"].number()});
    if (shape.vertices.empty()) shape.vertices.emplace_back();
    return shape;
}

// An instance's shape replaces its template's shape entirely.
ObjectShape shape_of(const JsonValue& instance, const JsonValue& base, PointF size) {
    if (std::optional<ObjectShape> own = explicit_shape(instance, size)) return *std::move(own);
    ObjectShape shape = explicit_shape(base, size).value_or(ObjectShape::rectangle(size));
    if (base.find("text")) shape.unsupported = "text";
    return shape;
}

// An instance overrides its template's size only if it gives both the width and the height.
PointF size_of(const JsonValue& instance, const JsonValue& base) {
    const PointF own{instance.number_or("width", 0), instance.number_or("height", 0)};
    if (own.x > 0 && own.y > 0) return own;
    return {base.number_or("width", 0), base.number_or("height", 0)};
}

std::uint32_t gid_of(const JsonValue& object) {
    const std::optional<JsonValue> gid = object.find("gid");
    return gid ? static_cast<std::uint32_t>(gid->integer(0, UINT32_MAX)) : 0;
}

}  // namespace

PointF TiledObject::to_layer(PointF local) const {
    // A quarter turn must be exact.
    const auto exact = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
    const double radians = rotation * std::numbers::pi / 180;
    const double sine = exact(std::sin(radians));
    const double cosine = exact(std::cos(radians));
    return {position.x + local.x * cosine - local.y * sine,
            position.y + local.x * sine + local.y * cosine};
}

TiledObject read_object(const JsonValue& object, const TiledFile& file, FileCache& files) {
    const std::optional<JsonValue> path = object.find("template");
    const TiledFile* template_file = path ? &files.load(*path, file, "template") : nullptr;
    const JsonValue base = path ? template_file->root["object"] : object;
    if (path && base.find("template")) base["template"].fail("a template cannot use a template");

    TiledObject merged{.name = object.text_or("name", ""),
                       .class_name = class_of(object),
                       .position = {object["x"].number(), object["y"].number()},
                       .size = size_of(object, base),
                       .rotation = object.number_or("rotation", base.number_or("rotation", 0)),
                       .gid = gid_of(object)};
    merged.shape = shape_of(object, base, merged.size);
    if (path) {
        if (merged.name.empty()) merged.name = base.text_or("name", "");
        if (merged.class_name.empty()) merged.class_name = class_of(base);
        if (merged.gid == 0) {
            merged.gid = gid_of(base);
            merged.gid_template = template_file;
        }
        read_properties(base.find("properties"), merged.properties);
    }
    read_properties(object.find("properties"), merged.properties);
    return merged;
}

}  // namespace bitstep::levels
