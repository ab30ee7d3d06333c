#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "node.hpp"
#include "tiled/figure.hpp"

namespace bitstep::levels {

/// What the tileset says of a tile, with the tile's flips applied.
struct Tile {
    /// Its id without flags, and its class.
    std::vector<std::string> labels;
    /// Its collision shapes, from the top left of its image. With none, all of it is solid.
    std::vector<Figure> shapes;
    Spot size;
    /// How far it is drawn from its place.
    Spot offset;
    /// Where a tile object's position lies on it, as a fraction of its size.
    Spot anchor{0, 1};
    /// Why its tileset could not be read, or empty.
    std::string doubt;
};

/// The tilesets of a map or of a template. One in its own file is read when it is first needed.
class Tilesets {
public:
    /// Paths start from `folder`. `cell` is the size of a tile that has no tileset.
    Tilesets(const std::vector<Node>& references, const Options& options, std::string folder,
             Spot cell);

    [[nodiscard]] Spot cell() const { return cell_; }
    /// By its global id with the flip flags in the top four bits, or null for no tile.
    const Tile* find(std::uint32_t flagged_id);

private:
    struct Tileset {
        Node node;
        bool is_open = false;
        std::string doubt;
        std::map<std::int64_t, Node> tiles;
    };

    void open(Tileset& tileset) const;
    Tile describe(std::uint32_t id);

    const Options* options_;
    std::string folder_;
    Spot cell_;
    std::map<std::int64_t, Tileset> by_first_id_;
    std::map<std::uint32_t, Tile> described_;
};

}  // namespace bitstep::levels
