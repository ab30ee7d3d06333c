// The 3D pass: place what has moved, find candidates, test them, and sort the pairs.
#include <utility>

#include "collision/geometry/collide.hpp"
#include "collision/space.hpp"

namespace bitstep {

bool Space::find_pairs(std::size_t max_pairs) {
    apply_changes();
    broad_phase_.settle(solids_);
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

/// Brings solids up to date. Waiting until now places an actor's colliders once for many moves.
void Space::apply_changes() {
    for (const Slot slot : changed_) {
        if (!std::exchange(poses_[slot].is_changed, false)) continue;
        const std::span<const ColliderId> parts = parts_of(slot);
        for (std::uint32_t index = 0; index < parts.size(); ++index) {
            const ColliderId id = parts[index];
            if (!takes_part(slot, id)) continue;
            const PlacedShape shape = placed(slot, index);
            solids_[id] = make_solid(shape.shape, shape.position, shape.rotation);
            broad_phase_.move(id, solids_[id]);
        }
    }
    changed_.clear();
}

/// Fetches the solids of later candidates meanwhile.
void Space::test_all(std::span<broad::Candidate* const> candidates) {
    constexpr std::size_t look_ahead = 6;
    for (std::size_t i = 0; i < candidates.size() + look_ahead; ++i) {
        if (i < candidates.size()) prepare_to_test(*candidates[i]);
        if (i >= look_ahead) test(*candidates[i - look_ahead]);
    }
}

[[gnu::always_inline]] inline void Space::prepare_to_test(const broad::Candidate& candidate) const {
    for (const ColliderId id : {candidate.a, candidate.b}) {
        prefetch(solids_[id].centre);
        prefetch(solids_[id].kind);
        prefetch(broad_phase_.tag(id));
    }
}

[[gnu::always_inline]] inline void Space::test(broad::Candidate& candidate) {
    const Solid& first = solids_[candidate.a];
    const Solid& second = solids_[candidate.b];
    FoundPair& pair = pairs_.draft();
    if (!candidate.blocks) {
        if (!penetrates(first, second)) return;
    } else if (Int3 parting; !collide(first, second, pair.manifold, parting)) {
        if (broad_phase_.can_use_divider(candidate)) candidate.divider = {first, second, parting};
        return;
    }
    const broad::Tag& a = broad_phase_.tag(candidate.a);
    const broad::Tag& b = broad_phase_.tag(candidate.b);
    pair.actor_a = a.actor;
    pair.actor_b = b.actor;
    pair.collider_a = a.index;
    pair.collider_b = b.index;
    pair.channel_a = a.channel;
    pair.channel_b = b.channel;
    pair.response = candidate.blocks ? Response::block : Response::overlap;
    pairs_.accept_draft(candidate);
}

}  // namespace bitstep
