#include "bitstep/event_filter.hpp"

#include <algorithm>
#include <variant>

#include "bitstep/internal/report_fields.hpp"

namespace bitstep {
namespace {

template <class T>
bool is_listed(const std::vector<T>& list, const T& item) {
    return std::ranges::find(list, item) != list.end();
}

template <class T>
bool admits_either(const std::vector<T>& list, const T& a, const T& b) {
    return list.empty() || is_listed(list, a) || is_listed(list, b);
}

bool mentions(const Value& value, const std::vector<ActorId>& actors) {
    if (const auto* id = value.get_if<ActorId>()) return is_listed(actors, *id);
    const auto* list = value.get_if<Value::List>();
    const auto item_mentions = [&](const Value& item) { return mentions(item, actors); };
    return list != nullptr && std::ranges::any_of(*list, item_mentions);
}

bool admits(const EventFilter& filter, const Pair& pair) {
    const std::array sides{pair.a.actor, pair.b.actor};
    return filter.names.empty() && admits_either(filter.channels, pair.a.channel, pair.b.channel) &&
           admits_either(filter.actors, pair.a.actor, pair.b.actor) &&
           (!filter.pair || std::ranges::is_permutation(*filter.pair, sides));
}

bool admits(const EventFilter& filter, const GameEvent& event) {
    const auto has_actor = [&](const Values::Entry& entry) {
        return mentions(entry.value, filter.actors);
    };
    return filter.channels.empty() && !filter.pair &&
           (filter.names.empty() || is_listed(filter.names, event.name)) &&
           (filter.actors.empty() || std::ranges::any_of(event.data, has_actor));
}

bool admits(const EventFilter& filter, const CommandFailed& /*failed*/) {
    return filter.channels.empty() && filter.actors.empty() && filter.names.empty() && !filter.pair;
}

}  // namespace

bool EventFilter::matches(const Event& event) const {
    const auto passes = [this]<class Kind>(const Kind& kind) {
        const bool has_type =
            std::ranges::find(types, internal::Describe<Kind>::name, &Text::view) != types.end();
        return (types.empty() || has_type) && admits(*this, kind);
    };
    return std::visit(passes, event);
}

const Event* EventFilter::first_match(const Report& report) const {
    for (const Event& event : report.events) {
        if (matches(event)) return &event;
    }
    return nullptr;
}

}  // namespace bitstep
