#pragma once

#include "movement/bodies.hpp"
#include "movement/spatial_hash.hpp"
#include "movement/tile_map.hpp"
#include "movement/triggers.hpp"

namespace bitstep::movement {

/// The gap between `mover` and one solid, or `limit` if that is less or the solid is not ahead.
[[nodiscard]] Pixels gap_to(const Proxy2d& solid, const Aabb2d& mover, Heading heading,
                            Pixels limit);

/// Everything that a move reads and writes, and the primitives that all moves use.
struct MovementState {
    BodyTable bodies;
    SpatialHash colliders;
    TileMap tiles;
    Triggers triggers;

    /// The gap between a body and the solids ahead of it, or `limit` if that is less.
    [[nodiscard]] Pixels gap(Slot slot, Heading heading, Pixels limit) const;
    /// How far a body is from the end of the range of positions.
    [[nodiscard]] Pixels distance_to_limit(Slot slot, Heading heading) const;
    /// Moves a body, and records the triggers that it crosses. `distance` must not exceed
    /// `distance_to_limit`.
    void shift(Slot slot, Heading heading, Pixels distance);
};

}  // namespace bitstep::movement
