#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bitstep/ids.hpp"
#include "movement/bounds.hpp"
#include "slot.hpp"

namespace bitstep::movement {

/// What a collider is to the others. Each role is a bit, so that a search can name several.
using Roles = std::uint8_t;

namespace role {
/// No collider, or a destroyed actor's.
inline constexpr Roles none = 0;
/// A solid without a body.
inline constexpr Roles fixture = 1;
inline constexpr Roles lift = 2;
/// Any other solid with a body.
inline constexpr Roles walker = 4;
inline constexpr Roles trigger = 8;
inline constexpr Roles solid = fixture | lift | walker;
}  // namespace role

/// A layer and a mask, with 0 already turned into all bits.
struct LayerFilter {
    std::uint32_t layer = 0;
    std::uint32_t mask = 0;

    static LayerFilter of(std::uint32_t layer, std::uint32_t mask) {
        return {layer == 0 ? UINT32_MAX : layer, mask == 0 ? UINT32_MAX : mask};
    }
    [[nodiscard]] bool meets(const LayerFilter& other) const {
        return (mask & other.layer) != 0 && (other.mask & layer) != 0;
    }
};

/// A collider where it stands.
struct Placed {
    Bounds box;
    LayerFilter filter;
    ActorId id = ActorId::none;
    Roles role = role::none;
    bool one_way = false;
};

/// Finds the colliders in a rectangle. Colliders of one role, with like sizes and like layers,
/// share a hashed grid, in which each is filed once, under its top left corner. So a huge collider
/// costs no more than a small one, and a search skips a crowd that it ignores as a whole.
class ColliderIndex {
public:
    /// Makes room for the slots below `count`.
    void resize(std::size_t count) { entries_.resize(count); }
    [[nodiscard]] const Placed& operator[](Slot slot) const { return entries_[slot].placed; }
    [[nodiscard]] bool has(Roles roles) const { return (present_ & roles) != 0; }

    /// With `role::none` it only takes the slot's collider out.
    void place(Slot slot, const Placed& placed);
    void shift(Slot slot, Heading heading, Pixels distance);

    /// Whether `test(slot, placed)` holds for a collider that overlaps `area`, has one of `roles`
    /// and meets `filter`. They come in no useful order, and one may come twice.
    template <class Test>
    [[nodiscard]] bool any(const Bounds& area, Roles roles, LayerFilter filter, Test test) const {
        const auto passes = [&](Slot slot) {
            const Placed& placed = entries_[slot].placed;
            return placed.box.overlaps(area) && placed.filter.meets(filter) && test(slot, placed);
        };
        for (const std::uint16_t index : occupied_) {
            const Grid& grid = grids_[index];
            if ((grid.kind.role & roles) == 0 || !grid.filters.meets(filter)) continue;
            if (any_near(grid, area, passes)) return true;
        }
        return false;
    }

    /// Calls `visit(slot, placed)` for all such colliders.
    template <class Visit>
    void each(const Bounds& area, Roles roles, LayerFilter filter, Visit visit) const {
        static_cast<void>(any(area, roles, filter, [&](Slot slot, const Placed& placed) {
            visit(slot, placed);
            return false;
        }));
    }

private:
    struct Entry {
        Placed placed;
        /// Neighbours in the bucket's chain.
        Slot next = no_slot;
        Slot previous = no_slot;
        /// Its place among the grid's members.
        std::uint32_t member = 0;
        std::uint16_t grid = 0;
    };

    /// What the colliders of one grid have in common.
    struct Kind {
        Roles role = role::none;
        /// A cell's sides, as powers of two.
        std::array<std::uint8_t, 2> cell_bits{};
        std::uint8_t lowest_layer = 0;
        bool meets_itself = false;

        static Kind of(const Placed& placed);
        bool operator==(const Kind&) const = default;
    };

    struct Grid {
        Kind kind;
        /// The union of the filters, and the largest sizes, since the grid was last empty.
        LayerFilter filters;
        std::array<Pixels, 2> largest{};
        /// The first slot of each chain. Their number is a power of two.
        std::vector<Slot> buckets;
        std::vector<Slot> members;

        [[nodiscard]] std::int64_t cell(std::size_t axis, Pixels pixel) const {
            return pixel >> kind.cell_bits[axis];
        }
        /// Runs of eight cells get neighbouring buckets, to share a cache line.
        [[nodiscard]] std::size_t bucket(std::int64_t x, std::int64_t y) const {
            const std::uint64_t run = static_cast<std::uint64_t>(x >> 3) * 0x9e3779b97f4a7c15U +
                                      static_cast<std::uint64_t>(y) * 0xc2b2ae3d27d4eb4fU;
            return static_cast<std::size_t>((run >> 40) + (x & 7)) & (buckets.size() - 1);
        }
        [[nodiscard]] Slot& chain_of(const Bounds& box) {
            return buckets[bucket(cell(x_axis, box.low[x_axis]), cell(y_axis, box.low[y_axis]))];
        }
    };

    template <class Test>
    [[nodiscard]] bool any_near(const Grid& grid, const Bounds& area, const Test& passes) const {
        const std::int64_t left = grid.cell(x_axis, area.low[x_axis] - grid.largest[x_axis] + 1);
        const std::int64_t top = grid.cell(y_axis, area.low[y_axis] - grid.largest[y_axis] + 1);
        const std::int64_t right = grid.cell(x_axis, area.high[x_axis] - 1);
        const std::int64_t bottom = grid.cell(y_axis, area.high[y_axis] - 1);
        const std::int64_t cells = (right - left + 1) * (bottom - top + 1);
        if (cells >= static_cast<std::int64_t>(grid.members.size())) {
            for (const Slot slot : grid.members) {
                if (passes(slot)) return true;
            }
            return false;
        }
        for (std::int64_t y = top; y <= bottom; ++y) {
            for (std::int64_t x = left; x <= right; ++x) {
                Slot slot = grid.buckets[grid.bucket(x, y)];
                for (; slot != no_slot; slot = entries_[slot].next) {
                    if (passes(slot)) return true;
                }
            }
        }
        return false;
    }

    void insert(Slot slot);
    void remove(Slot slot);
    std::uint16_t grid_for(const Kind& kind);
    void link(Slot slot);
    void unlink(Slot slot);

    std::vector<Entry> entries_;
    /// An empty grid is kept for its memory.
    std::vector<Grid> grids_;
    std::vector<std::uint16_t> occupied_;
    Roles present_ = role::none;
};

}  // namespace bitstep::movement
