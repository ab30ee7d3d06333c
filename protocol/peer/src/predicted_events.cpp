#include "predicted_events.hpp"

#include <utility>

namespace bitstep::peer {
namespace {

// A hit whose manifold a rollback has changed is still the same hit to a player.
bool same_event(const Event& a, const Event& b) {
    const auto* hit_a = std::get_if<Hit>(&a);
    const auto* hit_b = std::get_if<Hit>(&b);
    if (hit_a && hit_b) return hit_a->a == hit_b->a && hit_a->b == hit_b->b;
    return a == b;
}

}  // namespace

std::vector<bool> PredictedEvents::reconcile(const Report& report) {
    const std::size_t count = report.events.size();
    std::vector<bool> known(count);
    const auto earlier = announced_.extract(report.tick);
    if (!earlier) return known;

    // Both lists are mostly in the same order, so each search starts after the last match.
    std::size_t next = 0;
    const auto match = [&](const Event& event) {
        for (std::size_t tried = 0; tried < count; ++tried) {
            const std::size_t index = next++ % count;
            if (known[index] || !same_event(event, report.events[index])) continue;
            known[index] = true;
            return true;
        }
        return false;
    };
    for (const Event& event : earlier.mapped()) {
        if (!match(event)) listener_->on_event(report.tick, event, Certainty::revoked);
    }
    return known;
}

void PredictedEvents::predict(const Report& report) {
    const std::vector<bool> known = reconcile(report);
    if (report.events.empty()) return;
    announced_.emplace(report.tick, report.events);
    for (std::size_t i = 0; i < known.size(); ++i) {
        if (!known[i]) listener_->on_event(report.tick, report.events[i], Certainty::predicted);
    }
}

void PredictedEvents::confirm(const Report& report) {
    const std::vector<bool> known = reconcile(report);
    for (std::size_t i = 0; i < known.size(); ++i) {
        listener_->on_event(report.tick, report.events[i],
                            known[i] ? Certainty::foreseen : Certainty::confirmed);
    }
}

void PredictedEvents::revoke_all() {
    for (const auto& [tick, events] : std::exchange(announced_, {})) {
        for (const Event& event : events) listener_->on_event(tick, event, Certainty::revoked);
    }
}

}  // namespace bitstep::peer
