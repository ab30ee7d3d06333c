#include "bitstep/internal/contacts.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "bitstep/internal/wording.hpp"
#include "world/world_state.hpp"

namespace bitstep::internal {
namespace {

template <class T>
bool is_unset_or(const std::optional<T>& wanted, const T& value) {
    return !wanted || *wanted == value;
}

/// Tests every field but `channel`.
bool identifies(const Selector& selector, ActorId id, const Text& name, const Text& kind) {
    return is_unset_or(selector.id, id) && is_unset_or(selector.name, name) &&
           is_unset_or(selector.kind, kind);
}

bool has_channel(const World& world, ActorId id, const Text& channel) {
    for (std::uint32_t index = 0; index < world.collider_count(id); ++index) {
        if (world.collider(id, index)->channel == channel) return true;
    }
    return false;
}

/// A selector and the actors that it matches.
struct SelectedSide {
    const World& world;
    const Selector& selector;
    Selection selection;

    /// Not by `selection.actors`, since a handler may have changed the channel that an event names.
    [[nodiscard]] bool has(ActorId id) const {
        return world.exists(id) ? identifies(selector, id, world.name(id), world.kind(id))
                                : std::ranges::binary_search(selection.removed, id);
    }
    [[nodiscard]] bool has_3d(const ColliderRef& collider) const {
        return has(collider.actor) && is_unset_or(selector.channel, collider.channel);
    }
    [[nodiscard]] bool has_2d(ActorId id) const { return !selector.channel && has(id); }
};

/// The 2D collider's rectangle and one pixel around it, cut to what a `Rect` can hold.
Rect surroundings_2d(const Point& position, const Collider2d& collider) {
    const auto start = [](std::int64_t pixel) {
        return static_cast<std::int32_t>(std::max<std::int64_t>(pixel - 1, INT32_MIN));
    };
    return {start(std::int64_t{position.x} + collider.offx),
            start(std::int64_t{position.y} + collider.offy), collider.w + 2, collider.h + 2};
}

class ContactSearch {
public:
    ContactSearch(const World& world, const Selector& a, const Selector& b)
        : world_(world), a_{world, a, select(world, a)}, b_{world, b, select(world, b)} {}

    Result<Contacts> run() {
        const bool from_a = a_.selection.actors.size() <= b_.selection.actors.size();
        const Selection& fewer = (from_a ? a_ : b_).selection;
        const Selection& more = (from_a ? b_ : a_).selection;
        for (const ActorId id : fewer.actors) {
            for (const ActorId other : candidates(id, more.actors)) {
                add_pairs(from_a ? id : other, from_a ? other : id);
            }
            if (tests_ > contact_tests_max) {
                return Error{"these selections need " +
                             over_limit(contact_tests_max, "collider tests")};
            }
        }
        for (const auto& [trigger, actor] : state_of(world_).context.trigger_entries) {
            if (a_.has_2d(trigger) && b_.has_2d(actor)) found_.entered.push_back({trigger, actor});
            if (a_.has_2d(actor) && b_.has_2d(trigger)) found_.entered.push_back({actor, trigger});
        }
        return std::move(found_);
    }

    [[nodiscard]] bool matches(const Event& event) const {
        const auto is_of_both = [this]<class Kind>(const Kind& kind) {
            if constexpr (std::is_base_of_v<Pair, Kind>) {
                return (a_.has_3d(kind.a) && b_.has_3d(kind.b)) ||
                       (a_.has_3d(kind.b) && b_.has_3d(kind.a));
            } else {
                return false;
            }
        };
        return std::visit(is_of_both, event);
    }

private:
    /// Counts tests, and says whether they are still within the limit.
    bool spend(std::uint64_t tests) {
        tests_ += tests;
        return tests_ <= contact_tests_max;
    }

    /// Those of `others` that may be in contact with the actor.
    std::vector<ActorId> candidates(ActorId id, const std::vector<ActorId>& others) {
        if (others.size() == 1) return others;
        std::vector<ActorId> ids;
        if (const auto collider = world_.collider2d(id)) {
            ids = world_.query_rect(surroundings_2d(*world_.position2d(id), *collider));
        }
        spend(1 + ids.size());
        const QueryFilter everything{.responses = {{"*", Response::overlap}}};
        for (std::uint32_t index = 0; index < world_.collider_count(id) && spend(1); ++index) {
            const auto hits = world_.query_shape(*world_.placed(id, index), everything);
            for (const ShapeHit& hit : hits) ids.push_back(hit.target.actor);
            spend(hits.size());
        }
        std::ranges::sort(ids);
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        std::erase_if(ids, [&](ActorId near) { return !std::ranges::binary_search(others, near); });
        return ids;
    }

    void add_pairs(ActorId a, ActorId b) {
        if (a == b) return;
        if (!spend(1 + std::uint64_t{world_.collider_count(a)} * world_.collider_count(b))) return;
        const auto pairs = world_.explain_pair(a, b);
        if (!pairs) {
            spend(contact_tests_max);
            return;
        }
        for (const PairExplanation& pair : *pairs) {
            const bool is_selected =
                pair.is_2d ? a_.has_2d(a) && b_.has_2d(b) : a_.has_3d(pair.a) && b_.has_3d(pair.b);
            const bool pairs_up = pair.verdict == Verdict::pair || pair.verdict == Verdict::paused;
            if (is_selected && pairs_up) found_.pairs.push_back(pair);
        }
    }

    const World& world_;
    SelectedSide a_;
    SelectedSide b_;
    std::uint64_t tests_ = 0;
    Contacts found_;
};

}  // namespace

Selection select(const World& world, const Selector& selector) {
    Selection selection;
    for (const ActorId id : selector.id ? std::vector{*selector.id} : world.actors()) {
        if (!world.exists(id) || !identifies(selector, id, world.name(id), world.kind(id)))
            continue;
        if (selector.channel && !has_channel(world, id, *selector.channel)) continue;
        selection.actors.push_back(id);
    }
    for (const RemovedActor& actor : state_of(world).context.removed_actors) {
        if (!identifies(selector, actor.id, actor.name, actor.kind)) continue;
        selection.removed.push_back(actor.id);
    }
    std::ranges::sort(selection.removed);
    return selection;
}

Result<Contacts> find_contacts(const World& world, const Selector& a, const Selector& b) {
    return ContactSearch{world, a, b}.run();
}

Result<bool> has_contact(const World& world, const Selector& a, const Selector& b) {
    ContactSearch search{world, a, b};
    const auto matches = [&search](const Event& event) { return search.matches(event); };
    if (std::ranges::any_of(world.report().events, matches)) return true;
    const Result<Contacts> contacts = search.run();
    if (!contacts) return contacts.error();
    return !contacts->pairs.empty() || !contacts->entered.empty();
}

}  // namespace bitstep::internal
