#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bitstep/movement/components.hpp"
#include "movement/roster.hpp"
#include "movement/stage.hpp"
#include "movement/stepper.hpp"
#include "slot.hpp"

namespace bitstep {

/// The 2D components of one actor. With a body or a collider it also has a position.
struct Planar {
    std::optional<Point> position2d;
    std::optional<Body> body;
    std::optional<Collider2d> collider2d;
};

/// The 2D side of a world: the components, the tile map, and `esys_move`. Callers pass values that
/// are within their fields' ranges. A copy is independent, and cheap also with a large map.
class Plane {
public:
    /// All empty for any slot that was never set.
    [[nodiscard]] Planar get(Slot slot) const;
    /// Stores the components as they are, outputs included. All empty frees the slot. An actor
    /// that is not `alive` takes no part in movement or queries.
    void set(Slot slot, ActorId id, bool alive, const Planar& planar);

    /// Ascending. It is empty for an actor that is not a trigger, and `set` keeps it otherwise.
    [[nodiscard]] std::span<const ActorId> occupants(Slot slot) const;
    /// Does nothing unless the slot holds a trigger. The ids ascend, and may name nothing.
    void set_occupants(Slot slot, std::span<const ActorId> ids);

    /// Short rows are padded with empty cells.
    void set_map(std::span<const std::u32string> rows, const std::optional<Solids>& solids);
    [[nodiscard]] std::int32_t map_width() const;
    [[nodiscard]] std::int32_t map_height() const;
    /// These two take a place inside the map.
    [[nodiscard]] Glyph cell(std::int32_t x, std::int32_t y) const;
    void set_cell(std::int32_t x, std::int32_t y, Glyph glyph);

    /// One step of movement and triggers. It returns the slots whose components or occupants it
    /// changed, in any order and perhaps more than once; they are valid until the next call.
    std::span<const Slot> esys_move(std::uint32_t max_pairs);
    /// Whether more than `max_pairs` pairs of a trigger and a collider touched in the last step.
    /// That step may be half done, and there can be no other.
    [[nodiscard]] bool has_too_many_pairs() const { return stage_.triggers.overflowed(); }
    [[nodiscard]] std::span<const movement::TriggerEntry> trigger_entries() const {
        return stage_.triggers.entries();
    }

    // As on `World`, which passes its arguments on unchecked.
    [[nodiscard]] std::vector<ActorId> query_rect(const Rect& area, std::uint32_t layer,
                                                  std::uint32_t mask) const;
    [[nodiscard]] std::vector<Cell> query_cells(const Rect& area) const;

private:
    movement::Stage stage_;
    movement::Roster roster_;
    movement::Stepper stepper_;
};

}  // namespace bitstep
