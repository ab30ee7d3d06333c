#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "json_value.hpp"
#include "tiled/files.hpp"
#include "tiled/properties.hpp"
#include "tiled/shape.hpp"

namespace bitstep::levels {

/// A global tile id has these bits, and four flags above them.
inline constexpr std::uint32_t gid_mask = (1U << 28) - 1;

struct Tile {
    /// The size of its image.
    PointF size;
    std::string class_name;
    Properties properties;
    /// Its collision shapes, relative to the top left corner of its image.
    std::vector<ObjectShape> shapes;
};

/// The settings of a tileset that decide where its tiles are drawn.
struct TileLayout {
    /// `tileoffset`, in the image's pixels.
    PointF offset;
    /// `objectalignment`: where a tile object's position is, as a fraction of the object's size.
    PointF alignment{0, 1};
    /// `tilerendersize`: whether a tile layer scales the image to the cell.
    bool scales_to_grid = false;
    /// `fillmode`: whether a scaled image keeps its aspect ratio.
    bool preserves_aspect = false;
};

class Tileset {
public:
    /// A tileset whose tiles all fill their cell.
    explicit Tileset(PointF cell) : plain_tile_{cell} {}
    /// `definition` is the root of `file`, or is embedded in it.
    Tileset(const JsonValue& definition, const TiledFile& file, PointF cell);

    [[nodiscard]] const TileLayout& layout() const { return layout_; }
    /// Reads the tile on first use. `id` counts from 0 within this tileset.
    const Tile& tile(std::uint32_t id, FileCache& files);

private:
    struct Entry {
        std::optional<JsonValue> definition;
        /// JSON from before Tiled 1.2 keeps the properties apart from the rest of the tile.
        std::optional<JsonValue> properties;
        std::optional<Tile> tile;
    };

    void index_tiles(const JsonValue& definition);
    void read_definition(const JsonValue& definition, Tile& tile, FileCache& files) const;

    const TiledFile* file_ = nullptr;
    Tile plain_tile_;
    TileLayout layout_;
    bool is_isometric_ = false;
    std::map<std::int64_t, Entry> entries_;
};

}  // namespace bitstep::levels
