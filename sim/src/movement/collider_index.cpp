#include "movement/collider_index.hpp"

#include <algorithm>
#include <bit>

#include "bitstep/limits.hpp"

namespace bitstep::movement {

namespace {

constexpr std::size_t buckets_per_member = 4;
constexpr Slot slot_bits = (1U << 24) - 1;
static_assert(actors_max <= slot_bits);

// Sizes up to 4, 16, 64 and so on get cells of 8, 32, 128 and so on.
std::uint8_t cell_bits_for(Pixels size) {
    const auto size_bits = std::bit_width(static_cast<std::uint64_t>(size - 1) | 3U);
    return static_cast<std::uint8_t>((size_bits + 1) | 1);
}

}  // namespace

ColliderIndex::Kind ColliderIndex::Kind::of(const Placed& placed) {
    std::uint8_t x_bits = cell_bits_for(placed.box.high[x_axis] - placed.box.low[x_axis]);
    std::uint8_t y_bits = cell_bits_for(placed.box.high[y_axis] - placed.box.low[y_axis]);
    // Every grid costs a search something, so only long, thin colliders get oblong cells.
    if (x_bits <= y_bits + 2 && y_bits <= x_bits + 2) x_bits = y_bits = std::max(x_bits, y_bits);
    const LayerFilter& filter = placed.filter;
    const int lowest_layer = filter.layer == UINT32_MAX ? 32 : std::countr_zero(filter.layer);
    return {placed.role,
            {x_bits, y_bits},
            static_cast<std::uint8_t>(lowest_layer),
            filter.meets(filter)};
}

void ColliderIndex::place(Slot slot, const Placed& placed) {
    if (entries_[slot].placed.role != role::none) remove(slot);
    entries_[slot].placed = placed;
    if (placed.role != role::none) insert(slot);
}

void ColliderIndex::refile(Slot slot, const Bounds& box) {
    unlink(slot);
    entries_[slot].placed.box = box;
    link(slot);
}

void ColliderIndex::insert(Slot slot) {
    Entry& entry = entries_[slot];
    const Placed& placed = entry.placed;
    entry.grid = grid_for(Kind::of(placed));
    Grid& grid = grids_[entry.grid];
    if (grid.members.empty()) occupied_.push_back(entry.grid);
    present_ |= placed.role;
    grid.filters.layer |= placed.filter.layer;
    grid.filters.mask |= placed.filter.mask;
    for (const std::size_t axis : {x_axis, y_axis}) {
        const Pixels size = placed.box.high[axis] - placed.box.low[axis];
        grid.largest[axis] = std::max(grid.largest[axis], size);
    }
    entry.member = static_cast<std::uint32_t>(grid.members.size());
    grid.members.push_back(slot);

    const std::size_t wanted = grid.members.size() * buckets_per_member;
    if (wanted <= grid.buckets.size()) {
        link(slot);
        return;
    }
    grid.buckets.assign(std::bit_ceil(wanted), {});
    for (const Slot member : grid.members) link(member);
}

void ColliderIndex::remove(Slot slot) {
    unlink(slot);
    const Entry& entry = entries_[slot];
    Grid& grid = grids_[entry.grid];
    grid.members[entry.member] = grid.members.back();
    entries_[grid.members.back()].member = entry.member;
    grid.members.pop_back();
    if (!grid.members.empty()) return;

    grid.filters = {};
    grid.largest = {};
    grid.used = {};
    std::erase(occupied_, entry.grid);
    present_ = role::none;
    for (const std::uint16_t index : occupied_) present_ |= grids_[index].kind.role;
}

// There are 4 roles, under 15 * 15 cell shapes and under 33 * 2 kinds of filter, so 16 bits do.
std::uint16_t ColliderIndex::grid_for(const Kind& kind) {
    std::size_t index = 0;
    while (index < grids_.size() && grids_[index].kind != kind) ++index;
    if (index == grids_.size()) grids_.push_back({.kind = kind});
    return static_cast<std::uint16_t>(index);
}

void ColliderIndex::link(Slot slot) {
    Entry& entry = entries_[slot];
    Grid& grid = grids_[entry.grid];
    const std::int64_t x = grid.cell(x_axis, entry.placed.box.low[x_axis]);
    const std::int64_t y = grid.cell(y_axis, entry.placed.box.low[y_axis]);
    grid.used = {std::min(grid.used.left, x), std::min(grid.used.top, y),
                 std::max(grid.used.right, x), std::max(grid.used.bottom, y)};
    Bucket& bucket = grid.buckets[grid.bucket(x, y)];
    entry.previous = no_slot;
    entry.next = bucket.tags == 0 ? no_slot : bucket.first;
    if (entry.next != no_slot) entries_[entry.next].previous = slot;
    bucket = {slot & slot_bits, (bucket.tags | Grid::tag(y)) & UINT8_MAX};
}

void ColliderIndex::unlink(Slot slot) {
    const Entry& entry = entries_[slot];
    if (entry.next != no_slot) entries_[entry.next].previous = entry.previous;
    if (entry.previous != no_slot) {
        entries_[entry.previous].next = entry.next;
    } else {
        Grid& grid = grids_[entry.grid];
        const Offset& corner = entry.placed.box.low;
        Bucket& bucket = grid.buckets[grid.bucket(grid.cell(x_axis, corner[x_axis]),
                                                  grid.cell(y_axis, corner[y_axis]))];
        bucket.first = entry.next & slot_bits;
        if (entry.next == no_slot) bucket.tags = 0;
    }
}

}  // namespace bitstep::movement
