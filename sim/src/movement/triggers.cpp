#include "movement/triggers.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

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

void Triggers::unsettle(const ColliderIndex& colliders, Slot slot) {
    if (is_unsettled(slot)) return;
    if (slot >= unsettled_flags_.size()) unsettled_flags_.resize(slot + 1);
    unsettled_flags_[slot] = true;
    unsettled_.push_back(slot);

    const Placed& old = colliders[slot];
    if ((old.role & role::solid) == 0) return;
    colliders.each({old.box, role::trigger, old.filter}, [&](Slot trigger, const Placed&) {
        if (!is_unsettled(trigger)) sightings_.push_back({trigger, old.id, 0, false});
    });
}

void Triggers::begin_step(const ColliderIndex& colliders, std::uint32_t max_pairs) {
    max_pairs_ = max_pairs;
    order_ = 0;
    entries_.clear();
    sightings_max_ = sightings_.size() + max_pairs;
    for (const Slot slot : unsettled_) {
        if (overflowed_) return;
        const Placed& placed = colliders[slot];
        if (placed.role == role::trigger) {
            for (const ActorId id : occupants(slot)) sightings_.push_back({slot, id, 0, false});
            colliders.each({placed.box, role::solid, placed.filter},
                           [&](Slot, const Placed& solid) { sight(slot, solid.id, true); });
        } else if (placed.role != role::none) {
            colliders.each({placed.box, role::trigger, placed.filter},
                           [&](Slot trigger, const Placed&) {
                               if (!is_unsettled(trigger)) sight(trigger, placed.id, true);
                           });
        }
        due_.push_back(slot);
    }
    for (const Slot slot : unsettled_) unsettled_flags_[slot] = false;
    unsettled_.clear();
}

void Triggers::sweep(const ColliderIndex& colliders, Slot slot, Heading heading, Pixels distance) {
    if (overflowed_) return;
    const Placed& mover = colliders[slot];
    const Offset move = heading.times(distance);
    const Bounds end = mover.box.shifted(move);
    const auto cross = [&](Slot trigger, ActorId solid, const Bounds& other) {
        const bool inside = other.overlaps(end);
        if (!inside || !other.overlaps(mover.box)) sight(trigger, solid, inside);
    };
    if (mover.role != role::trigger) {
        colliders.each({mover.box.around_move(move), role::trigger, mover.filter},
                       [&](Slot trigger, const Placed& at) { cross(trigger, mover.id, at.box); });
        return;
    }
    // A trigger may be huge, and nothing changes between the strips that its two edges sweep.
    for (const Pixels edge : {mover.box.back(heading), mover.box.front(heading)}) {
        colliders.each({mover.box.lane(heading, edge, edge + distance), role::solid, mover.filter},
                       [&](Slot, const Placed& solid) { cross(slot, solid.id, solid.box); });
    }
}

void Triggers::end_step(const ColliderIndex& colliders, Things& things) {
    if (overflowed_) return;
    keep_last_sightings();
    const auto passed_through = std::ranges::count_if(
        sightings_, [](const Sighting& last) { return last.order != 0 && last.inside == 0; });
    reviewed_.swap(due_);
    for (const Slot slot : reviewed_) {
        if (colliders[slot].role == role::none) continue;
        if (std::ranges::binary_search(sightings_, slot, {}, &Sighting::trigger)) continue;
        publish(slot, review(slot, {}, things), things);
    }
    reviewed_.clear();

    for (auto first = sightings_.begin(); first != sightings_.end();) {
        const Slot slot = first->trigger;
        const auto last = std::find_if(first, sightings_.end(),
                                       [&](const Sighting& next) { return next.trigger != slot; });
        if ((colliders[slot].role & role::trigger) != 0) {
            const Outputs outputs = review(slot, {first, last}, things);
            publish(slot, outputs, things);
            if (outputs.entered || outputs.exited) due_.push_back(slot);
        } else if (colliders[slot].role != role::none) {
            publish(slot, {}, things);
        }
        first = last;
    }
    sightings_.clear();
    overflowed_ = occupant_count_ + passed_through > max_pairs_;
}

// How many sightings there are depends on the caches, so they may only prove an overflow sooner
// than the exact count at the end of the step.
void Triggers::sight(Slot trigger, ActorId solid, bool inside) {
    if (overflowed_) return;
    constexpr std::uint64_t order_bits = UINT64_MAX >> 1;
    sightings_.push_back({trigger, solid, ++order_ & order_bits, inside});
    if (sightings_.size() <= sightings_max_) return;
    keep_last_sightings();
    const auto touched =
        std::ranges::count_if(sightings_, [](const Sighting& last) { return last.order != 0; });
    overflowed_ = std::cmp_greater(touched, max_pairs_);
    sightings_max_ = 2 * std::uint64_t{sightings_.size()} + max_pairs_;
}

// A pair's last sighting says all: whether it touched, and where it ended. Those that tie in this
// order are equal in every field.
void Triggers::keep_last_sightings() {
    std::ranges::sort(sightings_, {}, [](const Sighting& sighting) {
        return std::tuple{sighting.trigger, sighting.solid, ~std::uint64_t{sighting.order}};
    });
    const auto repeats = std::ranges::unique(sightings_, {}, [](const Sighting& sighting) {
        return std::pair{sighting.trigger, sighting.solid};
    });
    sightings_.erase(repeats.begin(), repeats.end());
}

bool Triggers::is_unsettled(Slot slot) const {
    return slot < unsettled_flags_.size() && unsettled_flags_[slot];
}

Triggers::Outputs Triggers::review(Slot trigger, std::span<const Sighting> sightings,
                                   Things& things) {
    Outputs outputs;
    for (const Sighting& last : sightings) {
        const bool before = std::ranges::binary_search(occupants(trigger), last.solid);
        const bool touched = last.order != 0;
        const bool now = last.inside != 0;
        if (touched && !before) entries_.push_back({things[trigger].id, last.solid});
        if (touched && !before && !outputs.entered) outputs = {last.solid, true, outputs.exited};
        if ((before || touched) && !now) outputs.exited = true;
        if (before != now) flipped_.push_back(last.solid);
    }
    if (!flipped_.empty()) {
        std::ranges::set_symmetric_difference(occupants(trigger), flipped_,
                                              std::back_inserter(merged_));
        set_occupants(trigger, merged_);
        things.mark_changed(trigger);
        flipped_.clear();
        merged_.clear();
    }
    if (!outputs.entered && !occupants(trigger).empty()) outputs.hit = occupants(trigger).front();
    return outputs;
}

void Triggers::publish(Slot slot, const Outputs& outputs, Things& things) {
    Collider2d& collider = *things.collider(slot);
    const auto wanted = std::tuple{outputs.hit, outputs.entered, outputs.exited};
    auto shown = std::tie(collider.hit, collider.entered, collider.exited);
    if (shown == wanted) return;
    shown = wanted;
    things.mark_changed(slot);
}

}  // namespace bitstep::movement
