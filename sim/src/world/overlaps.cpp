#include "world/overlaps.hpp"

#include <algorithm>

#include "prefetch.hpp"

namespace bitstep {
namespace {

auto found_order(const ContactPair& pair) {
    return std::tuple{pair.actor_a, pair.actor_b, pair.collider_a, pair.collider_b};
}

Pair named_pair(const ContactPair& found, const Space& space) {
    return {{found.actor_a, found.collider_a, space.channel_name(found.channel_a)},
            {found.actor_b, found.collider_b, space.channel_name(found.channel_b)}};
}

/// Lets `emplace_back` construct a `Hit` in place, which avoids a copy.
struct HitInPlace {
    const ContactPair& found;
    const Space& space;

    explicit operator Hit() const {
        return {{{found.actor_a, found.collider_a, space.channel_name(found.channel_a)},
                 {found.actor_b, found.collider_b, space.channel_name(found.channel_b)}},
                found.manifold};
    }
};

[[gnu::flatten]] void add_hit(const ContactPair& found, const Space& space,
                              std::vector<Event>& events) {
    const Event& event = events.emplace_back(std::in_place_type<Hit>, HitInPlace{found, space});
    prefetch_ahead(event);
}

bool both_alive(const Pair& pair, const ActorTable& actors) {
    return actors.is_alive(pair.a.actor) && actors.is_alive(pair.b.actor);
}

}  // namespace

void Overlaps::assign(std::vector<Pair> open) {
    open_ = std::move(open);
    digest_ = 0;
    for (const Pair& pair : open_) digest_ += digester_.of(pair);
}

// Both lists are sorted the same way, so one merge finds every begin and end.
void Overlaps::report_pass(const Space& space, const ActorTable& actors,
                           std::vector<Event>& events) {
    auto old = open_.begin();
    const auto skip_missing = [&] {
        (both_alive(*old, actors) ? separated_ : still_open_).push_back(std::move(*old));
        ++old;
    };

    // Reserves once. Growing by doubling would hold two large buffers at the same time.
    const std::size_t expected = events.size() + space.pairs().size();
    if (events.capacity() < expected) events.reserve(expected + expected / 2);

    for (const ContactPair& found : space.pairs()) {
        if (found.response == Response::block) {
            add_hit(found, space, events);
            continue;
        }
        while (old != open_.end() && report_order(*old) < found_order(found)) skip_missing();
        if (old != open_.end() && report_order(*old) == found_order(found)) {
            still_open_.push_back(std::move(*old++));
        } else {
            const Pair& begun = still_open_.emplace_back(named_pair(found, space));
            digest_ += digester_.of(begun);
            events.emplace_back(OverlapBegin{begun});
        }
    }
    while (old != open_.end()) skip_missing();

    for (const Pair& pair : separated_) end(pair, EndReason::separated, events);
    open_.swap(still_open_);
    still_open_.clear();
    separated_.clear();
}

void Overlaps::report_destroyed(const ActorTable& actors, std::vector<Event>& events) {
    const std::size_t before = events.size();
    for (const Pair& pair : open_) {
        if (!both_alive(pair, actors)) end(pair, EndReason::destroyed, events);
    }
    if (events.size() == before) return;
    std::erase_if(open_, [&actors](const Pair& pair) { return !both_alive(pair, actors); });
}

// Within a tick a pair can begin and then end, but not the reverse.
void Overlaps::undo(const std::vector<Event>& events) {
    std::vector<Pair> before = open_;
    std::vector<Pair> begun;
    for (const Event& event : events) {
        if (const auto* ended = std::get_if<OverlapEnd>(&event))
            before.push_back({ended->a, ended->b});
        if (const auto* begin = std::get_if<OverlapBegin>(&event))
            begun.push_back({begin->a, begin->b});
    }
    std::erase_if(before, [&begun](const Pair& pair) {
        return std::ranges::binary_search(begun, report_order(pair), {}, report_order);
    });
    std::ranges::sort(before, {}, report_order);
    assign(std::move(before));
}

void Overlaps::end(const Pair& pair, EndReason reason, std::vector<Event>& events) {
    digest_ -= digester_.of(pair);
    events.emplace_back(OverlapEnd{pair, reason});
}

}  // namespace bitstep
