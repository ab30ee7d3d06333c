#include "movement/bodies.hpp"

#include <algorithm>
#include <iterator>

namespace bitstep::movement {

std::span<const Slot> BodyTable::flagged() {
    for (const Slot slot : flagged_) {
        const PackedBody& body = bodies_[slot];
        is_flagged_[slot] = body.moves() && (body.drop || body.squashed);
    }
    std::erase_if(flagged_, [this](Slot slot) { return !is_flagged_[slot]; });
    return flagged_;
}

std::span<const MoveOrder::OrderEntry> MoveOrder::entries(const BodyTable& bodies) {
    if (changed_.empty()) return entries_;
    std::erase_if(entries_, [&](const OrderEntry& entry) {
        return bodies[entry.slot].id != entry.id || !bodies[entry.slot].moves();
    });
    for (const Slot slot : changed_) {
        if (bodies[slot].moves()) added_.push_back({bodies[slot].id, slot});
    }
    std::ranges::sort(added_);
    std::ranges::merge(entries_, added_, std::back_inserter(merged_));
    entries_.assign(merged_.begin(), std::unique(merged_.begin(), merged_.end()));
    changed_.clear();
    added_.clear();
    merged_.clear();
    return entries_;
}

}  // namespace bitstep::movement
