#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "selection.hpp"
#include "tiled/files.hpp"
#include "tiled/tileset.hpp"

namespace bitstep::levels {

/// One use of a tile, in a cell or as an object.
struct TileInstance {
    const Tile* tile = nullptr;
    TileLayout layout;
    /// Its global id in the map, without flags. It is 0 if the map does not list its tileset.
    std::uint32_t gid = 0;
    /// The flip flags, in the bits that they have in a global id.
    std::uint32_t flags = 0;

    /// Its id, its class and its properties. `overrides` replace properties of the same name.
    [[nodiscard]] Labels labels(Properties overrides) const;
    /// Maps the image's pixels to a rectangle of `size` at the origin, as the editor draws them.
    [[nodiscard]] Transform2d drawn_at(PointF size) const;
};

/// Resolves global tile ids. A tileset is read when one of its tiles is first needed, so a missing
/// tileset that only has decoration does not stop an import.
class GidMapper {
public:
    /// `cell` is the size of a tile whose tileset gives none.
    GidMapper(const TiledFile& map, FileCache& files, PointF cell);

    /// Nothing for an empty cell.
    std::optional<TileInstance> find(std::uint32_t flagged_gid);
    /// The same for an id in a template, which counts from the template's own `firstgid`.
    std::optional<TileInstance> find_in_template(std::uint32_t flagged_gid, const TiledFile& file);

private:
    Tileset& load(const JsonValue& reference, const TiledFile& from);

    const TiledFile& map_;
    FileCache& files_;
    PointF cell_;
    Tileset default_tileset_;
    std::map<std::int64_t, JsonValue> references_by_first_gid_;
    std::map<std::string, std::int64_t> first_gid_by_identity_;
    /// By the file that defines the tileset, and for an embedded tileset also by its `firstgid`.
    std::map<std::pair<std::string, std::int64_t>, Tileset> loaded_;
};

}  // namespace bitstep::levels
