// The broad phase's part of a pass. Candidates go to the narrow phase in small batches, so that
// memory stays bounded and a pass with too many pairs stops early.
#include <algorithm>
#include <array>
#include <cstddef>

#include "collision/broad/broad_phase.hpp"
#include "cpu.hpp"
#include "prefetch.hpp"

namespace bitstep::broad {
namespace {

constexpr std::size_t batch_size = 4096;
/// Past this many kept candidates a collider, colliders stay stale and are searched for each pass.
constexpr std::size_t kept_per_collider_max = 32;
constexpr NodeId nodes_per_district = 256;

}  // namespace

bool BroadPhase::offer_candidates(const FilterTable& filters, const NarrowPhase& narrow) {
    share_out_stale();
    left_stale_.clear();
    for (District& district : districts_) {
        if (!offer_kept(district, narrow) || !offer_new(district, filters, narrow)) return false;
    }
    for (const ColliderId id : stale_) proxies_[id].is_stale = false;
    stale_.assign(left_stale_.begin(), left_stale_.end());
    for (const ColliderId id : stale_) proxies_[id].is_stale = true;
    return true;
}

/// Compact movers go by their place in their tree, and all others to the first district.
void BroadPhase::share_out_stale() {
    for (District& district : districts_) district.stale.clear();
    for (const ColliderId id : stale_) {
        const Kind kind = proxies_[id].kind;
        if (kind == absent) continue;
        const std::size_t at = kind == moving ? trees_[kind].holder_of(id) / nodes_per_district : 0;
        if (at >= districts_.size()) districts_.resize(at + 1);
        districts_[at].stale.push_back(id);
    }
}

bool BroadPhase::offer_kept(District& district, const NarrowPhase& narrow) {
    std::vector<Candidate>& kept = district.kept;
    // From the back, so that a candidate that fills a gap has had its turn.
    for (std::size_t left = kept.size(); left > 0;) {
        const std::size_t count = std::min(left, batch_size);
        left -= count;
        const auto [near, outdated] = sieve_.sift({&kept[left], count}, proxies_, false);
        if (!narrow(near)) return false;
        std::for_each(outdated.rbegin(), outdated.rend(), [&kept](Candidate* gap) {
            *gap = kept.back();
            kept.pop_back();
        });
        kept_count_ -= outdated.size();
    }
    // A crowd that wanders must not leave its memory in every district.
    if (kept.capacity() > 8 * (kept.size() + batch_size)) kept.shrink_to_fit();
    return true;
}

bool BroadPhase::offer_new(District& district, const FilterTable& filters,
                           const NarrowPhase& narrow) {
    const std::size_t kept_max = batch_size + kept_per_collider_max * proxies_.size();
    for (const ColliderId id : district.stale) {
        prefetch(members_[id].tag);
        prefetch(filed_[id]);
    }
    for (const ColliderId id : district.stale) {
        const bool keep = kept_count_ < kept_max;
        if (!keep) left_stale_.push_back(id);
        run_kernel([&] { find_neighbours(id, filters, keep); });
        if (fresh_.size() >= batch_size && !offer_fresh(district, narrow)) return false;
    }
    district.stale.clear();  // A copy of the world has no use for it.
    return fresh_.empty() || offer_fresh(district, narrow);
}

/// They are kept only after their test, so that they keep the dividers that it gives them.
bool BroadPhase::offer_fresh(District& district, const NarrowPhase& narrow) {
    const bool going = narrow(sieve_.sift(fresh_, proxies_, true).near);
    std::erase_if(fresh_, [](const Candidate& pair) { return !pair.is_kept; });
    district.kept.insert(district.kept.end(), fresh_.begin(), fresh_.end());
    kept_count_ += fresh_.size();
    fresh_.clear();
    return going;
}

void BroadPhase::find_neighbours(ColliderId id, const FilterTable& filters, bool keep) {
    const Tag& tag = members_[id].tag;
    const auto sleeve = [this, id](const Tree& /*tree*/) { return sleeve_of(id); };
    for_each_tree({filters[tag.filter], tag.actor}, (proxies_[id].kind & slanted) != 0, sleeve,
                  [&](Tree& tree, const Seeker& seeker) {
                      add_fresh(id, tree.search(filed_[id], seeker), seeker, filters, keep);
                  });
}

/// Makes candidates of a collider and those that a search for it found.
void BroadPhase::add_fresh(ColliderId id, std::span<const ColliderId> found, const Seeker& seeker,
                           const FilterTable& filters, bool keep) {
    for (const ColliderId other : found) {
        prefetch(members_[other].tag);
        prefetch(proxies_[other]);
    }
    const Tag tag = members_[id].tag;
    const SolidKind solid_kind = members_[id].solid.kind;
    const Kind kind = proxies_[id].kind;
    for (const ColliderId other : found) {
        // Two stale colliders find each other.
        if (proxies_[other].is_stale && other <= id) continue;
        const Member& member = members_[other];
        const Response response = std::max(seeker.filter.answer(member.tag.channel),
                                           filters[member.tag.filter].answer(tag.channel));
        if (response == Response::ignore || member.tag.actor == tag.actor) continue;
        if (seeker.sleeve != nullptr && !may_meet(*seeker.sleeve, sleeve_of(other))) continue;

        // Indexed, because a branch on the order of the actors would be a coin toss.
        const std::array<ColliderId, 2> both{id, other};
        const std::size_t first = tag.actor < member.tag.actor ? 0 : 1;
        const bool resting = ((kind | proxies_[other].kind) & moving) == 0;
        // Field by field: a copy of a whole would have to wait for its parts to be stored.
        Candidate& pair = fresh_.emplace_back();
        pair.a = both[first];
        pair.b = both[1 - first];
        pair.solid_kinds = number_kinds(solid_kind, member.solid.kind);
        pair.blocks = response == Response::block;
        pair.is_resting = resting;
        pair.is_kept = keep && !resting;
    }
}

}  // namespace bitstep::broad
