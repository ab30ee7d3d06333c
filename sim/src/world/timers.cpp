#include "world/timers.hpp"

#include "bitstep/internal/list_items.hpp"
#include "world/resource_usage.hpp"

namespace bitstep {
namespace {

// Unlike a variable's list, a payload can mix text with other items.
std::uint64_t bytes_in(const Timer& timer) {
    std::uint64_t bytes = timer.name.view().size();
    if (!timer.payload.is_list()) return bytes + usage_of(timer.payload).variable_bytes;
    for (const Value& item : internal::items_of(timer.payload)) {
        bytes += nominal_item_bytes + usage_of(item).variable_bytes;
    }
    return bytes;
}

}  // namespace

std::vector<PendingTimer> Timers::all() const {
    std::vector<PendingTimer> timers;
    timers.reserve(by_due_.size());
    for (const auto& entry : by_due_) timers.push_back(entry.second);
    return timers;
}

std::optional<std::uint64_t> Timers::first_due(const Text& name, ActorId actor) const {
    const auto first = by_owner_.lower_bound({actor, name, {}});
    if (first == by_owner_.end()) return std::nullopt;
    const auto& [its_actor, its_name, key] = *first;
    if (its_actor != actor || its_name != name) return std::nullopt;
    return key.first;
}

void Timers::add(const PendingTimer& timer) {
    by_due_.emplace(DueKey{timer.due, timer.serial}, timer);
    by_owner_.insert(owner_key(timer));
    bytes_ += bytes_in(timer);
    digest_ += digester_.of(timer);
}

void Timers::delay(const PendingTimer& timer) {
    const auto place = by_due_.find({timer.due, timer.serial});
    if (place != by_due_.end()) reschedule(place, timer.due + 1);
}

void Timers::cancel(const Text& name, ActorId actor) {
    cancel_from({actor, name, {}}, false);
}

void Timers::cancel_all_of(ActorId actor) {
    cancel_from({actor, {}, {}}, true);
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

// Moving the nodes keeps a repeating timer from allocating.
void Timers::reschedule(ByDue::iterator place, std::uint64_t due) {
    auto node = by_due_.extract(place);
    PendingTimer& timer = node.mapped();
    auto owner_node = by_owner_.extract(owner_key(timer));
    digest_ -= digester_.of(timer);
    node.key().first = timer.due = due;
    std::get<DueKey>(owner_node.value()) = node.key();
    digest_ += digester_.of(timer);
    by_due_.insert(std::move(node));
    by_owner_.insert(std::move(owner_node));
}

void Timers::erase(ByDue::iterator place) {
    digest_ -= digester_.of(place->second);
    bytes_ -= bytes_in(place->second);
    by_owner_.erase(owner_key(place->second));
    by_due_.erase(place);
}

void Timers::cancel_from(const OwnerKey& first, bool any_name) {
    for (auto next = by_owner_.lower_bound(first); next != by_owner_.end();) {
        const auto& [actor, name, key] = *next;
        if (actor != std::get<ActorId>(first) || (!any_name && name != std::get<Text>(first)))
            break;
        ++next;
        erase(by_due_.find(key));
    }
}

}  // namespace bitstep
