#include "tiled/tileset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bitstep/internal/plain_text.hpp"
#include "selection.hpp"
#include "tiled/object.hpp"

namespace bitstep::levels {

namespace {

// The index of a setting's value among `names`. The first name is the default.
std::size_t enum_index(const JsonValue& tileset, std::string_view key,
                       const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, tileset.text_or(key, names.front()));
    if (found == names.end()) tileset[key].fail("expected one of " + quoted_list(names));
    return found - names.begin();
}

TileLayout read_layout(const JsonValue& tileset) {
    TileLayout layout{
        .scales_to_grid = enum_index(tileset, "tilerendersize", {"tile", "grid"}) == 1,
        .preserves_aspect =
            enum_index(tileset, "fillmode", {"stretch", "preserve-aspect-fit"}) == 1};
    const std::size_t alignment =
        enum_index(tileset, "objectalignment",
                   {"unspecified", "topleft", "top", "topright", "left", "center", "right",
                    "bottomleft", "bottom", "bottomright"});
    if (alignment != 0) {
        const std::size_t column = (alignment - 1) % 3;
        const std::size_t row = (alignment - 1) / 3;
        layout.alignment = {static_cast<double>(column) / 2, static_cast<double>(row) / 2};
    }
    if (const std::optional<JsonValue> offset = tileset.find("tileoffset"))
        layout.offset = {offset->number_or("x", 0), offset->number_or("y", 0)};
    return layout;
}

// Tiled treats a size of 0 like an absent one.
double size_or(const JsonValue& owner, std::string_view key, double otherwise) {
    const double size = owner.number_or(key, 0);
    if (size != 0 && size < 1) owner[key].fail("a tile's size must be at least 1");
    return size != 0 ? size : otherwise;
}

std::int64_t tile_id_from_key(const std::string& key, const JsonValue& value) {
    const auto id = internal::parse_integer<std::uint32_t>(key);
    if (!id) value.fail("expected a tile id as the key");
    return *id;
}

}  // namespace

Tileset::Tileset(const JsonValue& definition, const TiledFile& file, PointF cell)
    : file_(&file),
      plain_tile_{
          {size_or(definition, "tilewidth", cell.x), size_or(definition, "tileheight", cell.y)}},
      layout_(read_layout(definition)) {
    if (const std::optional<JsonValue> source = definition.find("source"))
        source->fail("a tileset file cannot refer to another tileset");
    const std::optional<JsonValue> grid = definition.find("grid");
    is_isometric_ = grid && grid->text_or("orientation", "") == "isometric";
    index_tiles(definition);
}

void Tileset::index_tiles(const JsonValue& definition) {
    const std::optional<JsonValue> tiles = definition.find("tiles");
    // JSON from before Tiled 1.2 has objects that are keyed by tile id.
    if (tiles && tiles->is_object()) {
        for (const auto& [key, tile] : tiles->members())
            entries_[tile_id_from_key(key, tile)].definition = tile;
    } else if (tiles) {
        for (const JsonValue& tile : tiles->items())
            entries_[tile["id"].integer(0, gid_mask)].definition = tile;
    }
    if (const std::optional<JsonValue> all = definition.find("tileproperties")) {
        for (const auto& [key, properties] : all->members())
            entries_[tile_id_from_key(key, properties)].properties = properties;
    }
}

const Tile& Tileset::tile(std::uint32_t id, FileCache& files) {
    const auto found = entries_.find(id);
    if (found == entries_.end()) return plain_tile_;
    Entry& entry = found->second;
    if (!entry.tile) {
        entry.tile = plain_tile_;
        if (entry.definition) read_definition(*entry.definition, *entry.tile, files);
        read_properties(entry.properties, entry.tile->properties);
    }
    return *entry.tile;
}

void Tileset::read_definition(const JsonValue& definition, Tile& tile, FileCache& files) const {
    tile.class_name = class_of(definition);
    // In an image collection, "width" and "height" select a part of the tile's image.
    tile.size = {size_or(definition, "width", size_or(definition, "imagewidth", tile.size.x)),
                 size_or(definition, "height", size_or(definition, "imageheight", tile.size.y))};
    if (const std::optional<JsonValue> group = definition.find("objectgroup")) {
        // The editor moves the collision group's properties to the tile.
        read_properties(group->find("properties"), tile.properties);
        for (const JsonValue& item : group->items_or_empty("objects")) {
            const TiledObject object = read_object(item, *file_, files);
            ObjectShape& shape = tile.shapes.emplace_back(
                object.shape.transformed([&](PointF point) { return object.to_layer(point); }));
            if (object.gid != 0) shape.unsupported = "a tile as a collision shape";
            if (is_isometric_) shape.unsupported = "a shape on an isometric grid";
        }
    }
    read_properties(definition.find("properties"), tile.properties);
}

}  // namespace bitstep::levels
