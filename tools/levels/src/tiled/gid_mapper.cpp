#include "tiled/gid_mapper.hpp"

#include <algorithm>
#include <utility>

namespace bitstep::levels {

namespace {

constexpr std::uint32_t flipped_horizontally = 1U << 31;
constexpr std::uint32_t flipped_vertically = 1U << 30;
constexpr std::uint32_t flipped_diagonally = 1U << 29;

std::int64_t first_gid_of(const JsonValue& reference) {
    return reference["firstgid"].integer(1, gid_mask);
}

}  // namespace

Labels TileInstance::labels(Properties overrides) const {
    Labels all{gid != 0 ? std::to_string(gid) : "", tile->class_name};
    overrides.insert(tile->properties.begin(), tile->properties.end());
    for (const auto& [name, value] : overrides) all.push_back(property_label(name, value));
    return all;
}

Transform2d TileInstance::drawn_at(PointF size) const {
    PointF scale{size.x / tile->size.x, size.y / tile->size.y};
    if (layout.preserves_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
    // An image that does not fill the rectangle is centred in it.
    const PointF margin{(size.x - tile->size.x * scale.x) / 2,
                        (size.y - tile->size.y * scale.y) / 2};
    PointF offset{layout.offset.x * scale.x, layout.offset.y * scale.y};
    if ((flags & flipped_diagonally) != 0) {
        // This flip swaps the axes, and the bottom left corner stays where it is.
        offset.y += size.y - size.x;
        std::swap(size.x, size.y);
    }
    return [scale, margin, offset, size, flips = flags](PointF point) {
        point = {point.x * scale.x + margin.x, point.y * scale.y + margin.y};
        if ((flips & flipped_diagonally) != 0) std::swap(point.x, point.y);
        if ((flips & flipped_horizontally) != 0) point.x = size.x - point.x;
        if ((flips & flipped_vertically) != 0) point.y = size.y - point.y;
        return PointF{point.x + offset.x, point.y + offset.y};
    };
}

GidMapper::GidMapper(const TiledFile& map, FileCache& files, PointF cell)
    : map_(map), files_(files), cell_(cell), default_tileset_(cell) {
    for (const JsonValue& reference : map.root.items_or_empty("tilesets")) {
        const std::int64_t first_gid = first_gid_of(reference);
        // An empty tileset has the same `firstgid` as the next tileset, which owns the ids.
        references_by_first_gid_.insert_or_assign(first_gid, reference);
        if (const std::optional<JsonValue> source = reference.find("source"))
            first_gid_by_identity_.emplace(files.identity(*source, map), first_gid);
    }
}

std::optional<TileInstance> GidMapper::find(std::uint32_t flagged_gid) {
    const std::uint32_t gid = flagged_gid & gid_mask;
    if (gid == 0) return std::nullopt;
    const std::uint32_t flags = flagged_gid & ~gid_mask;
    const auto after = references_by_first_gid_.upper_bound(gid);
    if (after == references_by_first_gid_.begin())
        return TileInstance{&default_tileset_.tile(0, files_), {}, gid, flags};
    const auto& [first_gid, reference] = *std::prev(after);
    Tileset& tileset = load(reference, map_);
    const auto id = static_cast<std::uint32_t>(gid - first_gid);
    return TileInstance{&tileset.tile(id, files_), tileset.layout(), gid, flags};
}

std::optional<TileInstance> GidMapper::find_in_template(std::uint32_t flagged_gid,
                                                        const TiledFile& file) {
    const std::uint32_t gid = flagged_gid & gid_mask;
    if (gid == 0) return std::nullopt;
    const JsonValue reference = file.root["tileset"];
    if (gid < first_gid_of(reference)) reference.fail("it starts after the template's tile id");
    const auto id = static_cast<std::uint32_t>(gid - first_gid_of(reference));
    Tileset& tileset = load(reference, file);
    TileInstance instance{&tileset.tile(id, files_), tileset.layout(), 0, flagged_gid & ~gid_mask};
    if (const std::optional<JsonValue> source = reference.find("source")) {
        const auto in_map = first_gid_by_identity_.find(files_.identity(*source, file));
        if (in_map != first_gid_by_identity_.end())
            instance.gid = static_cast<std::uint32_t>(in_map->second + id);
    }
    return instance;
}

Tileset& GidMapper::load(const JsonValue& reference, const TiledFile& from) {
    const std::optional<JsonValue> source = reference.find("source");
    const TiledFile& file = source ? files_.load(*source, from, "tileset") : from;
    const std::pair key{file.path, source ? 0 : first_gid_of(reference)};
    return loaded_.try_emplace(key, source ? file.root : reference, file, cell_).first->second;
}

}  // namespace bitstep::levels
