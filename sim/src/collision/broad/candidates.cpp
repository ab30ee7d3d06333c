// The broad phase's part of a pass. Candidates go to the narrow phase in small batches, so that
// memory stays bounded and a pass with too many pairs stops early.
#include <algorithm>

#include "collision/broad/broad_phase.hpp"
#include "cpu.hpp"

namespace bitstep::broad {
namespace {

constexpr std::size_t batch_size = 1024;
/// Past this many kept candidates a collider, colliders stay stale and are searched for each pass.
constexpr std::size_t kept_per_collider_max = 32;

}  // namespace

bool BroadPhase::offer_candidates(const FilterTable& filters, const NarrowPhase& narrow) {
    return offer_kept(narrow) && offer_new(filters, narrow);
}

/// Also drops the candidates that have a stale collider.
bool BroadPhase::offer_kept(const NarrowPhase& narrow) {
    Candidate* const batch = batch_.room_for(batch_size);
    Candidate* const kept = kept_.data();
    const Proxy* const proxies = proxies_.data();
    const Bounds* const exact = exact_.data();
    std::size_t remaining = 0;
    bool going = true;
    for (std::size_t first = 0; first < kept_.size(); first += batch_size) {
        const std::size_t last = std::min(first + batch_size, kept_.size());
        std::size_t near = 0;
        // No branches: each candidate is written, and overwritten if it does not count.
        for (std::size_t i = first; i < last; ++i) {
            const Candidate pair = kept[i];
            const std::size_t holds = (proxies[pair.a].is_stale | proxies[pair.b].is_stale) ^ 1;
            const std::size_t touches = overlap(exact[pair.a], exact[pair.b]) ? 1 : 0;
            kept[remaining] = pair;
            remaining += holds;
            batch[near] = pair;
            near += holds & touches;
        }
        going = going && narrow({batch, near});
    }
    kept_.resize(remaining);
    return going;
}

bool BroadPhase::offer_new(const FilterTable& filters, const NarrowPhase& narrow) {
    const std::size_t kept_max = batch_size + kept_per_collider_max * proxies_.size();
    std::size_t complete = 0;
    batch_.clear();
    for (const ColliderId id : stale_) {
        const bool keep = kept_.size() < kept_max;
        complete += keep ? 1 : 0;
        if (proxies_[id].kind != absent) {
            run_kernel([&] { find_neighbours(id, filters, keep); });
        }
        if (batch_.size() >= batch_size) {
            if (!narrow(batch_)) return false;
            batch_.clear();
        }
    }
    if (!narrow(batch_)) return false;

    // The list only grows here, so those whose candidates were kept come first.
    const auto end = stale_.begin() + static_cast<std::ptrdiff_t>(complete);
    std::for_each(stale_.begin(), end, [this](ColliderId id) { proxies_[id].is_stale = false; });
    stale_.erase(stale_.begin(), end);
    return true;
}

void BroadPhase::find_neighbours(ColliderId id, const FilterTable& filters, bool keep) {
    const Tag tag = tags_[id];
    const ChannelFilter& filter = filters[tag.filter];
    const Kind kind = proxies_[id].kind;
    const auto consider = [&](ColliderId other, const Seeker& seeker) {
        // Two stale colliders find each other.
        if (proxies_[other].is_stale && other <= id) return;
        const Tag& other_tag = tags_[other];
        const Response response = std::max(filter.answer(other_tag.channel),
                                           filters[other_tag.filter].answer(tag.channel));
        if (response == Response::ignore || other_tag.actor == tag.actor) return;
        if (seeker.sleeve != nullptr && !may_meet(*seeker.sleeve, sleeve_of(other))) return;

        const bool leads = tag.actor < other_tag.actor;
        const bool resting = ((kind | proxies_[other].kind) & moving) == 0;
        const Candidate pair =
            Candidate::of(leads ? id : other, leads ? other : id, response, resting);
        if (keep && !resting) kept_.push_back(pair);
        if (overlap(exact_[id], exact_[other])) batch_.push_back(pair);
    };
    const auto sleeve = [this, id](const Tree& /*tree*/) { return sleeve_of(id); };
    for_each_tree(
        {filter, tag.actor}, (kind & slanted) != 0, sleeve, [&](Tree& tree, const Seeker& seeker) {
            tree.search(filed_[id], seeker, [&](ColliderId other) { consider(other, seeker); });
        });
}

}  // namespace bitstep::broad
