#pragma once

#include <algorithm>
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

/// The colliders that overlap `area`, have one of `roles` and meet `filter`, but for one.
struct Search {
    Bounds area;
    Roles roles = role::none;
    LayerFilter filter;
    Slot except = no_slot;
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
    void shift(Slot slot, const Offset& by) {
        Entry& entry = entries_[slot];
        const Bounds box = entry.placed.box.shifted(by);
        const Grid& grid = grids_[entry.grid];
        if ((grid.cell(x_axis, box.low[x_axis] ^ entry.placed.box.low[x_axis]) |
             grid.cell(y_axis, box.low[y_axis] ^ entry.placed.box.low[y_axis])) == 0) {
            entry.placed.box = box;
        } else {
            refile(slot, box);
        }
    }

    /// Starts to load what a small search of this collider's own grid reads first: two rows of
    /// buckets, and the collider that follows it in its own chain.
    [[gnu::always_inline]] void prefetch_buckets(Slot slot, const Bounds& area) const {
        const Entry& entry = entries_[slot];
        const Grid& grid = grids_[entry.grid];
        const Cells cells = grid.cells_near(area);
        __builtin_prefetch(&grid.buckets[grid.bucket(cells.left, cells.top)]);
        __builtin_prefetch(&grid.buckets[grid.bucket(cells.right, cells.bottom)]);
        prefetch_entry_if(entry.next != no_slot, entry.next);
    }

    /// The same for what it reads next: the first collider in each of those buckets.
    [[gnu::always_inline]] void prefetch_chains(Slot slot, const Bounds& area) const {
        const Grid& grid = grids_[entries_[slot].grid];
        const Cells cells = grid.cells_near(area);
#pragma GCC unroll 2
        for (const std::int64_t y : {cells.top, cells.bottom}) {
#pragma GCC unroll 2
            for (const std::int64_t x : {cells.left, cells.right}) {
                const Bucket bucket = grid.buckets[grid.bucket(x, y)];
                prefetch_entry_if((bucket.tags & Grid::tag(y)) != 0, bucket.first);
            }
        }
    }

    /// Whether `test(slot, placed)` holds for one of the colliders. They come in no useful order,
    /// and one may come twice.
    template <class Test>
    [[nodiscard]] bool any(const Search& search, Test test) const {
        const auto passes = [&](Slot slot) {
            const Placed& placed = entries_[slot].placed;
            const int matches = int{placed.box.overlaps(search.area)} & int{slot != search.except};
            return matches != 0 && placed.filter.meets(search.filter) && test(slot, placed);
        };
        for (const std::uint16_t index : occupied_) {
            const Grid& grid = grids_[index];
            if ((grid.kind.role & search.roles) == 0 || !grid.filters.meets(search.filter))
                continue;
            const Cells cells = grid.cells_near(search.area);
            const bool is_small = cells.right - cells.left < 2 && cells.bottom - cells.top < 2;
            if (is_small ? any_in_four(grid, cells, passes) : any_in(grid, cells, passes))
                return true;
        }
        return false;
    }

    /// Calls `visit(slot, placed)` for all of them.
    template <class Visit>
    void each(const Search& search, Visit visit) const {
        static_cast<void>(any(search, [&](Slot slot, const Placed& placed) {
            visit(slot, placed);
            return false;
        }));
    }

private:
    /// Exactly one cache line, so that a visit waits for memory once.
    struct alignas(64) Entry {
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

    /// A block of cells, with both ends included.
    struct Cells {
        std::int64_t left = INT32_MAX;
        std::int64_t top = INT32_MAX;
        std::int64_t right = INT32_MIN;
        std::int64_t bottom = INT32_MIN;
    };

    /// The head of a chain. Many cells share a bucket, so it has a tag bit for each that its chain
    /// may hold. That spares most searches a trip to colliders that are far away.
    struct Bucket {
        Slot first : 24 = 0;
        /// 0 for an empty chain.
        std::uint32_t tags : 8 = 0;
    };

    struct Grid {
        Kind kind;
        /// The union of the filters, the largest sizes and the cells used since it was last empty.
        LayerFilter filters;
        Offset largest{};
        Cells used;
        /// Their number is a power of two.
        std::vector<Bucket> buckets;
        std::vector<Slot> members;

        [[nodiscard]] std::int64_t cell(std::size_t axis, Pixels pixel) const {
            return pixel >> kind.cell_bits[axis];
        }
        /// Where the corner of a collider that overlaps `area` can be.
        [[nodiscard]] Cells cells_near(const Bounds& area) const {
            return {cell(x_axis, area.low[x_axis] - largest[x_axis] + 1),
                    cell(y_axis, area.low[y_axis] - largest[y_axis] + 1),
                    cell(x_axis, area.high[x_axis] - 1), cell(y_axis, area.high[y_axis] - 1)};
        }
        /// Each row starts at a scattered bucket and runs on, so that neighbours share a cache
        /// line. The slow drift spreads colliders that are a large power of two apart.
        [[nodiscard]] std::size_t bucket(std::int64_t x, std::int64_t y) const {
            return static_cast<std::size_t>((scatter(y) >> 3) + x + (x >> 8)) &
                   (buckets.size() - 1);
        }
        static std::uint32_t tag(std::int64_t y) { return 1U << (scatter(y) & 7); }
        static std::uint64_t scatter(std::int64_t y) {
            return (static_cast<std::uint64_t>(y) * 0x9e3779b97f4a7c15U) >> 37;
        }
    };

    // Without a branch, which could not be predicted.
    [[gnu::always_inline]] void prefetch_entry_if(bool wanted, Slot slot) const {
        __builtin_prefetch(&entries_[std::size_t{slot} * std::size_t{wanted}]);
    }

    // The usual search, with few branches: which buckets are empty cannot be predicted.
    template <class Test>
    [[nodiscard]] bool any_in_four(const Grid& grid, const Cells& cells, const Test& passes) const {
        std::array<Slot, 4> chains{};
        std::size_t count = 0;
        const auto take = [&](std::int64_t x, std::int64_t y, std::int64_t wanted) {
            const Bucket bucket = grid.buckets[grid.bucket(x, y)];
            chains[count] = bucket.first;
            count +=
                static_cast<std::size_t>(wanted & std::int64_t{(bucket.tags & Grid::tag(y)) != 0});
        };
        const std::int64_t wide = cells.right - cells.left;
        const std::int64_t tall = cells.bottom - cells.top;
        take(cells.left, cells.top, 1);
        take(cells.right, cells.top, wide);
        take(cells.left, cells.bottom, tall);
        take(cells.right, cells.bottom, wide & tall);
        while (count > 0) {
            Slot& slot = chains[count - 1];
            if (passes(slot)) return true;
            slot = entries_[slot].next;
            count -= slot == no_slot ? 1 : 0;
        }
        return false;
    }

    template <class Test>
    [[nodiscard]] bool any_in(const Grid& grid, const Cells& cells, const Test& passes) const {
        const std::int64_t left = std::max(cells.left, grid.used.left);
        const std::int64_t top = std::max(cells.top, grid.used.top);
        const std::int64_t right = std::min(cells.right, grid.used.right);
        const std::int64_t bottom = std::min(cells.bottom, grid.used.bottom);
        if (left > right || top > bottom) return false;
        if ((right - left + 1) * (bottom - top + 1) >= std::ssize(grid.members)) {
            return std::ranges::any_of(grid.members, passes);
        }
        for (std::int64_t y = top; y <= bottom; ++y) {
            for (std::int64_t x = left; x <= right; ++x) {
                const Bucket bucket = grid.buckets[grid.bucket(x, y)];
                if ((bucket.tags & Grid::tag(y)) == 0) continue;
                for (Slot slot = bucket.first; slot != no_slot; slot = entries_[slot].next) {
                    if (passes(slot)) return true;
                }
            }
        }
        return false;
    }

    void refile(Slot slot, const Bounds& box);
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
