#include "tiled/tilesets.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace bitstep::levels {

namespace {

constexpr std::uint32_t flipped_horizontally = 1U << 31;
constexpr std::uint32_t flipped_vertically = 1U << 30;
constexpr std::uint32_t flipped_diagonally = 1U << 29;
constexpr std::uint32_t id_bits = (1U << 28) - 1;

// From such as "topleft", "center" or "bottom".
Spot anchor_of(const std::string& alignment) {
    if (alignment == "unspecified") return {0, 1};
    const auto fraction = [](bool at_start, bool at_end) {
        return at_start ? 0 : at_end ? 1 : 0.5;
    };
    return {fraction(alignment.ends_with("left"), alignment.ends_with("right")),
            fraction(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

// The diagonal flip, which swaps the axes, comes first.
void flip(Tile& tile, std::uint32_t flags) {
    if ((flags & flipped_diagonally) != 0) std::swap(tile.size.x, tile.size.y);
    for (Figure& shape : tile.shapes) {
        for (Spot& corner : shape.corners) {
            if ((flags & flipped_diagonally) != 0) std::swap(corner.x, corner.y);
            if ((flags & flipped_horizontally) != 0) corner.x = tile.size.x - corner.x;
            if ((flags & flipped_vertically) != 0) corner.y = tile.size.y - corner.y;
        }
    }
}

void add_details(Tile& tile, const Node& details) {
    // Tiled 1.9 alone saved the class under that name.
    tile.labels.push_back(details.text_or("type", details.text_or("class", "")));
    tile.size = {details.number_or("width", details.number_or("imagewidth", tile.size.x)),
                 details.number_or("height", details.number_or("imageheight", tile.size.y))};

    if (const std::optional<Node> collision = details.find("objectgroup")) {
        for (const Node& object : collision->items_of("objects"))
            tile.shapes.push_back(Figure::of({object}));
    }
}

}  // namespace

Tilesets::Tilesets(const std::vector<Node>& references, const Options& options, std::string folder,
                   Spot cell)
    : options_(&options), folder_(std::move(folder)), cell_(cell) {
    for (const Node& reference : references) {
        by_first_id_.emplace(reference["firstgid"].integer(1, id_bits), Tileset{reference});
    }
}

const Tile* Tilesets::find(std::uint32_t flagged_id) {
    if ((flagged_id & id_bits) == 0) return nullptr;
    const auto [entry, is_new] = described_.try_emplace(flagged_id);
    if (is_new) {
        entry->second = describe(flagged_id & id_bits);
        flip(entry->second, flagged_id);
    }
    return &entry->second;
}

void Tilesets::open(Tileset& tileset) const {
    if (std::exchange(tileset.is_open, true)) return;
    if (const std::optional<Node> source = tileset.node.find("source")) {
        const std::string path = std::filesystem::path{folder_} / source->text();
        Result<Node> loaded = Node::load(*options_, path);
        if (!loaded) {
            tileset.doubt = fmt::format("tileset {}: {}", path, loaded.error().text());
            return;
        }
        tileset.node = *std::move(loaded);
    }
    for (const Node& tile : tileset.node.items_of("tiles"))
        tileset.tiles.emplace(tile["id"].integer(0, id_bits), tile);
}

Tile Tilesets::describe(std::uint32_t id) {
    Tile tile{.labels = {std::to_string(id)}, .size = cell_};
    const auto after = by_first_id_.upper_bound(id);
    if (after == by_first_id_.begin()) return tile;
    auto& [first_id, tileset] = *std::prev(after);
    open(tileset);
    tile.doubt = tileset.doubt;
    tile.size = {tileset.node.number_or("tilewidth", cell_.x),
                 tileset.node.number_or("tileheight", cell_.y)};
    tile.anchor = anchor_of(tileset.node.text_or("objectalignment", "unspecified"));
    if (const std::optional<Node> offset = tileset.node.find("tileoffset")) {
        tile.offset = {offset->number_or("x", 0), offset->number_or("y", 0)};
    }
    const auto details = tileset.tiles.find(id - first_id);
    if (details != tileset.tiles.end()) add_details(tile, details->second);
    if (tile.size.x < 1 || tile.size.y < 1) tileset.node.refuse("a tile's size must be at least 1");
    return tile;
}

}  // namespace bitstep::levels
