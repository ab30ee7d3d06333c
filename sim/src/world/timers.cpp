#include "world/timers.hpp"

#include <algorithm>

namespace bitstep {

std::vector<PendingTimer> Timers::all() const {
    std::vector<PendingTimer> timers;
    timers.reserve(by_due_.size());
    for (const auto& entry : by_due_) timers.push_back(entry.second);
    return timers;
}

std::optional<std::uint64_t> Timers::first_due(const Text& name, ActorId actor) const {
    std::optional<std::uint64_t> first;
    const auto end = due_by_owner_.upper_bound({actor, name, UINT64_MAX});
    for (auto entry = due_by_owner_.lower_bound({actor, name, 0}); entry != end; ++entry) {
        first = std::min(first.value_or(entry->second), entry->second);
    }
    return first;
}

void Timers::add(const PendingTimer& timer) {
    by_due_.emplace(DueKey{timer.due, timer.serial}, timer);
    due_by_owner_.emplace(owner_key(timer), timer.due);
    digest_ += digester_.of(timer);
}

void Timers::delay(const PendingTimer& timer) {
    const auto place = by_due_.find({timer.due, timer.serial});
    if (place != by_due_.end()) reschedule(place, timer.due + 1);
}

void Timers::cancel(const Text& name, ActorId actor) {
    cancel_from({actor, name, 0}, false);
}

void Timers::cancel_all_of(ActorId actor) {
    cancel_from({actor, {}, 0}, true);
}

std::optional<Timer> Timers::take_due(std::uint64_t time) {
    const auto first = by_due_.begin();
    if (first == by_due_.end() || first->second.due > time) return std::nullopt;
    Timer timer = static_cast<const Timer&>(first->second);
    if (timer.period > 0) {
        reschedule(first, time + timer.period);
    } else {
        erase(first);
    }
    return timer;
}

// Moving the node keeps a repeating timer from allocating.
void Timers::reschedule(ByDue::iterator place, std::uint64_t due) {
    auto node = by_due_.extract(place);
    PendingTimer& timer = node.mapped();
    digest_ -= digester_.of(timer);
    node.key().first = timer.due = due_by_owner_[owner_key(timer)] = due;
    digest_ += digester_.of(timer);
    by_due_.insert(std::move(node));
}

void Timers::erase(ByDue::iterator place) {
    digest_ -= digester_.of(place->second);
    due_by_owner_.erase(owner_key(place->second));
    by_due_.erase(place);
}

void Timers::cancel_from(const OwnerKey& first, bool any_name) {
    for (auto next = due_by_owner_.lower_bound(first); next != due_by_owner_.end();) {
        const auto& [actor, name, serial] = next->first;
        if (actor != std::get<ActorId>(first) || (!any_name && name != std::get<Text>(first)))
            break;
        const DueKey key{next->second, serial};
        ++next;
        erase(by_due_.find(key));
    }
}

}  // namespace bitstep
