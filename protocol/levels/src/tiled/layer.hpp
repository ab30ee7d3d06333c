#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "canvas.hpp"
#include "node.hpp"
#include "selection.hpp"
#include "tiled/tilesets.hpp"

namespace bitstep::levels {

/// A layer that is not a group.
struct TiledLayer {
    Node node;
    /// Its place in the `Selection`.
    std::size_t index = 0;
    /// With the names of its groups.
    std::string name;
    /// With the offsets of its groups.
    Spot offset;
};

/// What the readers of a map's layers share.
struct TiledMap {
    const Options& options;
    Canvas& canvas;
    Selection selection;
    Tilesets tilesets;
    /// The size of a cell.
    std::int64_t cell_width = 1;
    std::int64_t cell_height = 1;

    /// A tile's collision shapes as boxes, after `place` has moved each corner. It gives nothing if
    /// the whole tile is to be solid instead, with a warning if that loses something.
    std::optional<std::vector<Area>> shapes_of(const TiledLayer& layer, const Tile& tile,
                                               const std::function<Spot(Spot)>& place);
};

/// The pixels that each chunk of a tile layer covers, or that the whole layer does.
[[nodiscard]] std::vector<Area> tile_layer_areas(const TiledMap& map, const TiledLayer& layer);
void read_tile_layer(TiledMap& map, const TiledLayer& layer);
void read_object_layer(TiledMap& map, const TiledLayer& layer);

}  // namespace bitstep::levels
