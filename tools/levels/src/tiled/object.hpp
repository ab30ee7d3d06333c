#pragma once

#include <cstdint>
#include <string>

#include "json_value.hpp"
#include "tiled/files.hpp"
#include "tiled/properties.hpp"
#include "tiled/shape.hpp"

namespace bitstep::levels {

/// A Tiled object, merged with its template as the editor merges them.
struct TiledObject {
    std::string name;
    std::string class_name;
    Properties properties;
    PointF position;
    PointF size;
    /// In degrees, clockwise about `position`.
    double rotation = 0;
    /// Relative to `position` and before rotation. A tile object does not use it.
    ObjectShape shape;
    /// The global tile id with its flip flags, or 0 if this is not a tile object.
    std::uint32_t gid = 0;
    /// Set if `gid` comes from a template, which numbers the tiles of its own tileset.
    const TiledFile* gid_template = nullptr;

    /// From the object's coordinates to its layer's.
    [[nodiscard]] PointF to_layer(PointF local) const;
};

/// Reads an object of `file`, and loads its template if it has one.
[[nodiscard]] TiledObject read_object(const JsonValue& object, const TiledFile& file,
                                      FileCache& files);

}  // namespace bitstep::levels
