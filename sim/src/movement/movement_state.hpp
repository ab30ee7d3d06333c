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

    /// The gap between a body and the solids ahead of it, or `limit` if that is less. A body with
    /// `drop` ignores the one-way surfaces that it stands on and can outrun.
    [[nodiscard]] Pixels gap(Slot slot, Heading heading, Pixels limit,
                             Roles ignored = role::none) const;
    /// Whether a body stands on a one-way cell, or on a one-way collider that can stop it. The
    /// collider in slot `except` does not count.
    [[nodiscard]] bool stands_on_one_way(Slot slot, Slot except = no_slot) const;
    /// Speeds up a dropping body, so that the sinking platforms under it cannot catch it again.
    void outrun_platforms(Slot slot);
    void end_drop(Slot slot);
    void squash(Slot slot);
    /// How far a body is from the end of the range of positions.
    [[nodiscard]] Pixels distance_to_limit(Slot slot, Heading heading) const;
    /// Moves a body, and records the triggers that it crosses. `distance` must not exceed
    /// `distance_to_limit`.
    void shift(Slot slot, Heading heading, Pixels distance);
};

}  // namespace bitstep::movement
