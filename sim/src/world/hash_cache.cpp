#include "world/hash_cache.hpp"

#include <bit>

#include "world/world_state.hpp"

namespace bitstep {

void HashCache::mark_row(std::int32_t y) {
    const auto row = static_cast<std::size_t>(y);
    if (row >= rows_.size() || rows_[row] == 0) return;
    replace(rows_[row], 0);
    stale_rows_.push_back(y);
}

std::uint64_t HashCache::hash(WorldState& state) {
    Digester& digester = state.scratch.digester;
    refresh_actors(state);
    refresh_rows(state);
    if (!setup_) setup_ = digester.of(*state.setup);
    if (!match_) match_ = digester.of(state.match);
    const std::uint64_t lists =
        state.seats.digest(digester) + state.timers.digest() + state.overlaps.digest();
    return digester.world_hash(state.counters, sum_ + *setup_ + *match_ + lists);
}

void HashCache::refresh_actors(const WorldState& state) {
    Actor& actor = state.scratch.actor;
    actors_.resize(stale_parts_.size());
    for (const Slot slot : stale_slots_) {
        const Parts stale = std::exchange(stale_parts_[slot], 0);
        const bool is_free = state.roster[slot].id == ActorId::none;
        if (!is_free) read_actor(state, slot, stale, actor);
        for (unsigned left = stale; left != 0; left &= left - 1) {
            const int part = std::countr_zero(left);
            replace(actors_[slot][part],
                    is_free ? 0 : state.scratch.digester.of(actor, all_parts[part]));
        }
    }
    stale_slots_.clear();
}

void HashCache::refresh_rows(const WorldState& state) {
    while (std::cmp_less(rows_.size(), state.plane.map_height())) {
        stale_rows_.push_back(static_cast<std::int32_t>(rows_.size()));
        rows_.push_back(0);
    }
    for (const std::int32_t y : stale_rows_) {
        const auto row = static_cast<std::size_t>(y);
        replace(rows_[row], state.scratch.digester.of_row(row, read_row(state, y)));
    }
    stale_rows_.clear();
}

std::uint64_t World::hash() const {
    return state_->hashes.hash(*state_);
}

std::uint64_t World::hash_from_scratch() const {
    Digester digester;
    std::uint64_t sum = digester.of(read_globals(*state_));
    Actor actor;
    for (const ActorId id : actors()) {
        read_actor(*state_, state_->roster.find(id), every_part, actor);
        for (const Part part : all_parts) sum += digester.of(actor, part);
    }
    return digester.world_hash(state_->counters, sum);
}

}  // namespace bitstep
