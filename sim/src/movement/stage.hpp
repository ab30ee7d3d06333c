#pragma once

#include "movement/collider_index.hpp"
#include "movement/things.hpp"
#include "movement/tile_map.hpp"
#include "movement/triggers.hpp"

namespace bitstep::movement {

/// The gap between `mover` and one solid, or `limit` if that is less or the solid is not ahead.
[[nodiscard]] Pixels gap_to(const Placed& solid, const Bounds& mover, Heading heading,
                            Pixels limit);

/// Everything that a move reads and writes, and the two operations that all moves are made of.
struct Stage {
    Things things;
    ColliderIndex colliders;
    TileMap tiles;
    Triggers triggers;

    /// The gap between a thing and the solids ahead of it, or `limit` if that is less.
    [[nodiscard]] Pixels gap(Slot slot, Heading heading, Pixels limit) const;
    /// How far a thing is from the end of the range of positions.
    [[nodiscard]] Pixels room(Slot slot, Heading heading) const;
    /// Moves a thing, past whatever triggers lie on the way. The distance is within its room.
    void shift(Slot slot, Heading heading, Pixels distance);
};

}  // namespace bitstep::movement
