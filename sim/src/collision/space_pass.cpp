// The 3D pass: place what has moved, find candidates, test them, and sort the pairs.
#include <utility>

#include "collision/geometry/collide.hpp"
#include "collision/space.hpp"
#include "cpu.hpp"

namespace bitstep {

bool Space::find_pairs(std::size_t max_pairs) {
    apply_changes();
    broad_phase_.settle();
    broad_phase_.refresh(filters_);
    pairs_.restart(broad_phase_);
    const auto narrow = [this, max_pairs](std::span<const broad::Candidate> candidates) {
        test(candidates);
        return pairs_.count_so_far() <= max_pairs;
    };
    if (!broad_phase_.offer_candidates(filters_, narrow)) return false;
    pairs_.sort();
    return true;
}

/// Brings solids and boxes up to date. Waiting until now places an actor once for many moves.
void Space::apply_changes() {
    for (const Slot slot : changed_) {
        Pose& pose = poses_[slot];
        const std::uint8_t changes = std::exchange(pose.changes, 0);
        if (changes == 0) continue;
        if (!pose.is_plain || (changes & rescaled) != 0) {
            apply_changes_to_parts(slot);
            continue;
        }
        Solid& solid = solids_[pose.parts];
        solid.centre = raw_of(pose.position);
        if ((changes & turned) != 0) turn_to(solid, pose.rotation);
        broad_phase_.move(pose.parts, solid);
    }
    changed_.clear();
}

void Space::apply_changes_to_parts(Slot slot) {
    const std::span<const ColliderId> parts = parts_of(slot);
    for (std::uint32_t index = 0; index < parts.size(); ++index) {
        const ColliderId id = parts[index];
        if (!takes_part(slot, id)) continue;
        const PlacedShape shape = placed(slot, index);
        solids_[id] = make_solid(shape.shape, shape.position, shape.rotation);
        broad_phase_.move(id, solids_[id]);
    }
}

void Space::test(std::span<const broad::Candidate> candidates) {
    for (const broad::Candidate& candidate : candidates) {
        const Solid& first = solids_[candidate.a];
        const Solid& second = solids_[candidate.b];
        const bool blocks = candidate.blocking != 0;
        Manifold manifold;
        if (!(blocks ? collide(first, second, manifold) : penetrates(first, second))) continue;
        const broad::Tag& a = broad_phase_.tag(candidate.a);
        const broad::Tag& b = broad_phase_.tag(candidate.b);
        pairs_.add(candidate,
                   {a.actor, b.actor, a.index, b.index, static_cast<std::uint8_t>(a.channel),
                    static_cast<std::uint8_t>(b.channel),
                    blocks ? Response::block : Response::overlap, manifold});
    }
}

}  // namespace bitstep
