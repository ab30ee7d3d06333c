#include "movement/triggers.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "bitstep/result.hpp"

namespace bitstep::movement {

std::span<const ActorId> Triggers::occupants(Slot slot) const {
    if (slot >= occupants_.size()) return {};
    return occupants_[slot];
}

void Triggers::set_occupants(Slot slot, std::span<const ActorId> ids) {
    if (slot >= occupants_.size()) {
        if (ids.empty()) return;
        occupants_.resize(slot + 1);
    }
    occupant_count_ = occupant_count_ - occupants_[slot].size() + ids.size();
    occupants_[slot].assign(ids.begin(), ids.end());
}

void Triggers::mark_dirty(const SpatialHash& colliders, Slot slot) {
    if (is_dirty(slot)) return;
    if (slot >= is_dirty_.size()) is_dirty_.resize(slot + 1);
    is_dirty_[slot] = true;
    dirty_.push_back(slot);

    const Proxy2d& old = colliders[slot];
    if ((old.role & role::solid) == 0) return;
    colliders.each({old.box, role::trigger, old.filter}, [&](Slot trigger, const Proxy2d&) {
        if (!is_dirty(trigger)) records_.push_back({trigger, old.id, 0, false});
    });
}

void Triggers::begin_step(const SpatialHash& colliders, std::uint32_t max_pairs) {
    max_pairs_ = max_pairs;
    order_ = 0;
    entries_.clear();
    records_max_ = records_.size() + max_pairs;
    for (const Slot slot : dirty_) {
        if (overflowed_) return;
        const Proxy2d& proxy = colliders[slot];
        if (proxy.role == role::trigger) {
            for (const ActorId id : occupants(slot)) records_.push_back({slot, id, 0, false});
            colliders.each({proxy.box, role::solid, proxy.filter},
                           [&](Slot, const Proxy2d& solid) { record_touch(slot, solid.id, true); });
        } else if (proxy.role != role::none) {
            colliders.each({proxy.box, role::trigger, proxy.filter},
                           [&](Slot trigger, const Proxy2d&) {
                               if (!is_dirty(trigger)) record_touch(trigger, proxy.id, true);
                           });
        }
        stale_outputs_.push_back(slot);
    }
    for (const Slot slot : dirty_) is_dirty_[slot] = false;
    dirty_.clear();
}

void Triggers::sweep(const SpatialHash& colliders, Slot slot, Heading heading, Pixels distance) {
    if (overflowed_) return;
    const Proxy2d& mover = colliders[slot];
    const Offset move = heading.times(distance);
    const Aabb2d end = mover.box.shifted(move);
    const auto cross = [&](Slot trigger, ActorId solid, const Aabb2d& other) {
        const bool inside = other.overlaps(end);
        if (!inside || !other.overlaps(mover.box)) record_touch(trigger, solid, inside);
    };
    if (mover.role != role::trigger) {
        colliders.each({mover.box.swept_by(move), role::trigger, mover.filter},
                       [&](Slot trigger, const Proxy2d& at) { cross(trigger, mover.id, at.box); });
        return;
    }
    // A trigger may be huge, so only the strips that its two edges sweep are queried.
    for (const Pixels edge : {mover.box.back(heading), mover.box.front(heading)}) {
        colliders.each({mover.box.lane(heading, edge, edge + distance), role::solid, mover.filter},
                       [&](Slot, const Proxy2d& solid) { cross(slot, solid.id, solid.box); });
    }
}

void Triggers::end_step(const SpatialHash& colliders, BodyTable& bodies) {
    if (overflowed_) return;
    BITSTEP_ASSERT(dirty_.empty());
    keep_last_records();
    const auto passed_through = std::ranges::count_if(
        records_, [](const TouchRecord& last) { return last.order != 0 && last.inside == 0; });
    refreshing_.swap(stale_outputs_);
    for (const Slot slot : refreshing_) {
        if (colliders[slot].role == role::none) continue;
        if (std::ranges::binary_search(records_, slot, {}, &TouchRecord::trigger)) continue;
        write_outputs(slot, update_occupants(slot, {}, bodies), bodies);
    }
    refreshing_.clear();

    for (auto first = records_.begin(); first != records_.end();) {
        const Slot slot = first->trigger;
        const auto last = std::find_if(
            first, records_.end(), [&](const TouchRecord& next) { return next.trigger != slot; });
        if ((colliders[slot].role & role::trigger) != 0) {
            const TriggerOutputs outputs = update_occupants(slot, {first, last}, bodies);
            write_outputs(slot, outputs, bodies);
            if (outputs.entered || outputs.exited) stale_outputs_.push_back(slot);
        } else if (colliders[slot].role != role::none) {
            write_outputs(slot, {}, bodies);
        }
        first = last;
    }
    records_.clear();
    overflowed_ = occupant_count_ + passed_through > max_pairs_;
}

// The number of records depends on the caches, so it cannot decide an overflow. It only prompts an
// early count of the distinct pairs. The exact count is at the end of the step.
void Triggers::record_touch(Slot trigger, ActorId solid, bool inside) {
    if (overflowed_) return;
    constexpr std::uint64_t order_bits = UINT64_MAX >> 1;
    records_.push_back({trigger, solid, ++order_ & order_bits, inside});
    if (records_.size() <= records_max_) return;
    keep_last_records();
    const auto touched =
        std::ranges::count_if(records_, [](const TouchRecord& last) { return last.order != 0; });
    overflowed_ = std::cmp_greater(touched, max_pairs_);
    records_max_ = 2 * std::uint64_t{records_.size()} + max_pairs_;
}

// Only a pair's last record matters: it says whether the pair touched, and whether it ended up
// overlapping. Records that tie in this order are identical.
void Triggers::keep_last_records() {
    std::ranges::sort(records_, {}, [](const TouchRecord& record) {
        return std::tuple{record.trigger, record.solid, ~std::uint64_t{record.order}};
    });
    const auto repeats = std::ranges::unique(records_, {}, [](const TouchRecord& record) {
        return std::pair{record.trigger, record.solid};
    });
    records_.erase(repeats.begin(), repeats.end());
}

bool Triggers::is_dirty(Slot slot) const {
    return slot < is_dirty_.size() && is_dirty_[slot];
}

Triggers::TriggerOutputs Triggers::update_occupants(Slot trigger,
                                                    std::span<const TouchRecord> records,
                                                    BodyTable& bodies) {
    TriggerOutputs outputs;
    for (const TouchRecord& last : records) {
        const bool before = std::ranges::binary_search(occupants(trigger), last.solid);
        const bool touched = last.order != 0;
        const bool now = last.inside != 0;
        if (touched && !before) entries_.push_back({bodies[trigger].id, last.solid});
        if (touched && !before && !outputs.entered) outputs = {last.solid, true, outputs.exited};
        if ((before || touched) && !now) outputs.exited = true;
        if (before != now) toggled_.push_back(last.solid);
    }
    if (!toggled_.empty()) {
        std::ranges::set_symmetric_difference(occupants(trigger), toggled_,
                                              std::back_inserter(merged_));
        set_occupants(trigger, merged_);
        bodies.mark_changed(trigger);
        toggled_.clear();
        merged_.clear();
    }
    if (!outputs.entered && !occupants(trigger).empty()) outputs.hit = occupants(trigger).front();
    return outputs;
}

void Triggers::write_outputs(Slot slot, const TriggerOutputs& outputs, BodyTable& bodies) {
    Collider2d& collider = *bodies.collider(slot);
    const auto wanted = std::tuple{outputs.hit, outputs.entered, outputs.exited};
    auto shown = std::tie(collider.hit, collider.entered, collider.exited);
    if (shown == wanted) return;
    shown = wanted;
    bodies.mark_changed(slot);
}

}  // namespace bitstep::movement
