// The 3D pass: place what has moved, find candidates, test them, and sort the pairs.
#include <algorithm>
#include <utility>

#include "collision/geometry/collide.hpp"
#include "collision/space.hpp"
#include "prefetch.hpp"

namespace bitstep {

bool Space::find_pairs(std::size_t max_pairs) {
    apply_changes();
    broad_phase_.settle();
    broad_phase_.refresh(filters_);
    pairs_.restart(broad_phase_);
    const auto narrow = [this, max_pairs](std::span<broad::Candidate* const> candidates) {
        test_all(candidates);
        return pairs_.size() <= max_pairs;
    };
    if (!broad_phase_.offer_candidates(filters_, narrow)) return false;
    pairs_.sort();
    return true;
}

/// Brings solids up to date. Waiting until now places an actor's colliders once for many moves, and
/// lets later ones be fetched meanwhile: once actors have come and gone, they lie anywhere.
void Space::apply_changes() {
    constexpr std::size_t look_ahead = 6;
    for (std::size_t i = 0; i < changed_.size(); ++i) {
        const auto later = [&](std::size_t by) -> const Pose& {
            return poses_[changed_[std::min(i + by, changed_.size() - 1)]];
        };
        prefetch(later(2 * look_ahead));
        if (later(look_ahead).is_plain) broad_phase_.prefetch_collider(later(look_ahead).parts);
        apply_change(changed_[i]);
    }
    changed_.clear();
}

void Space::apply_change(Slot slot) {
    Pose& pose = poses_[slot];
    if (!std::exchange(pose.is_changed, false)) return;
    if (!std::exchange(pose.is_rescaled, false) && pose.is_plain) {
        return broad_phase_.move(pose.parts, raw_of(pose.position), pose.rotation);
    }
    const std::span<const ColliderId> parts = parts_of(slot);
    for (std::uint32_t index = 0; index < parts.size(); ++index) {
        const ColliderId id = parts[index];
        if (takes_part(slot, id)) broad_phase_.replace(id, solid_of(slot, index));
    }
}

/// Fetches the colliders of later candidates meanwhile.
void Space::test_all(std::span<broad::Candidate* const> candidates) {
    constexpr std::size_t look_ahead = 4;
    const broad::Member* const members = broad_phase_.members();
    pairs_.expect(candidates.size());
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const broad::Candidate& later =
            *candidates[std::min(i + look_ahead, candidates.size() - 1)];
        prefetch(members[later.a]);
        prefetch(members[later.b]);
        broad::Candidate& candidate = *candidates[i];
        test(candidate, members[candidate.a], members[candidate.b]);
    }
}

[[gnu::always_inline]] inline void Space::test(broad::Candidate& candidate, const broad::Member& a,
                                               const broad::Member& b) {
    FoundPair& pair = pairs_.draft();
    if (!candidate.blocks) {
        if (!penetrates(a.solid, b.solid)) return;
    } else if (Int3 parting; !collide(a.solid, b.solid, pair.manifold, parting)) {
        if (broad_phase_.can_use_divider(candidate))
            candidate.divider = {a.solid, b.solid, parting};
        return;
    }
    pair.actor_a = a.tag.actor;
    pair.actor_b = b.tag.actor;
    pair.collider_a = a.tag.index;
    pair.collider_b = b.tag.index;
    pair.channel_a = a.tag.channel;
    pair.channel_b = b.tag.channel;
    pair.response = candidate.blocks ? Response::block : Response::overlap;
    pairs_.accept_draft(candidate);
}

}  // namespace bitstep
