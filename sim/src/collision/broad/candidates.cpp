// The broad phase's part of a pass. Candidates go to the narrow phase in small batches, so that
// memory stays bounded and a pass with too many pairs stops early.
#include <algorithm>
#include <array>
#include <numeric>

#include "collision/broad/broad_phase.hpp"
#include "cpu.hpp"

namespace bitstep::broad {
namespace {

constexpr std::size_t batch_size = 2048;
/// Past this many kept candidates a collider, colliders stay stale and are searched for each pass.
constexpr std::size_t kept_per_collider_max = 32;
constexpr std::size_t kept_per_collider_usual = 8;

constexpr std::size_t kind_pairs = 6;

/// Numbers the ways to pair a sphere, a capsule and a box.
std::uint8_t kinds_of(const Tag& a, const Tag& b) {
    const auto lesser = static_cast<int>(std::min(a.solid_kind, b.solid_kind));
    const auto greater = static_cast<int>(std::max(a.solid_kind, b.solid_kind));
    return static_cast<std::uint8_t>(greater * (greater + 1) / 2 + lesser);
}

}  // namespace

bool BroadPhase::offer_candidates(const FilterTable& filters, const NarrowPhase& narrow) {
    return offer_kept(narrow) && offer_new(filters, narrow);
}

bool BroadPhase::offer_kept(const NarrowPhase& narrow) {
    bool going = true;
    // From the back, so that a candidate that fills a gap has had its turn.
    for (std::size_t left = kept_.size(); left > 0;) {
        const std::size_t count = std::min(left, batch_size);
        left -= count;
        const std::span<const Candidate> near = sift_kept(left, count);
        going = going && offer(near, narrow);
    }
    return going;
}

/// Of some kept candidates, returns those that may touch, and drops those with a stale collider.
std::span<const Candidate> BroadPhase::sift_kept(std::size_t first, std::size_t count) {
    // Verdicts are gathered as bits: with no branch on one, the loads of many overlap.
    constexpr std::size_t word_bits = 64;
    Candidate* const batch = batch_.room_for(count);
    const Proxy* const proxies = proxies_.data();
    std::size_t near = 0;
    while (count > 0) {
        const std::size_t width = std::min(count, word_bits);
        count -= width;
        Candidate* const pairs = &kept_[first + count];
        std::uint64_t touching = 0;
        std::uint64_t stale = 0;
        // Bit n stands for the nth from the back.
        for (const Candidate& pair : std::span{pairs, width}) {
            const Proxy& a = proxies[pair.a];
            const Proxy& b = proxies[pair.b];
            touching = touching * 2 + std::uint64_t{may_touch(a, b)};
            stale = stale * 2 + (std::uint64_t{a.is_stale} | std::uint64_t{b.is_stale});
        }
        for_each_bit(touching & ~stale,
                     [&](unsigned bit) { batch[near++] = pairs[width - 1 - bit]; });
        for_each_bit(stale, [&](unsigned bit) {
            pairs[width - 1 - bit] = kept_.back();
            kept_.pop_back();
        });
    }
    return {batch, near};
}

bool BroadPhase::offer_new(const FilterTable& filters, const NarrowPhase& narrow) {
    const std::size_t kept_max = batch_size + kept_per_collider_max * proxies_.size();
    // Growing by steps would hold the old and the new list at once, when both are largest.
    if (kept_.empty()) kept_.reserve(kept_per_collider_usual * trees_[moving].size());
    std::size_t complete = 0;
    batch_.clear();
    for (const ColliderId id : stale_) {
        const bool keep = kept_.size() < kept_max;
        complete += keep ? 1 : 0;
        if (proxies_[id].kind != absent) {
            run_kernel([&] { find_neighbours(id, filters, keep); });
        }
        if (batch_.size() >= batch_size) {
            if (!offer(batch_, narrow)) return false;
            batch_.clear();
        }
    }
    if (!offer(batch_, narrow)) return false;

    // The list only grows here, so those whose candidates were kept come first.
    const auto end = stale_.begin() + static_cast<std::ptrdiff_t>(complete);
    std::for_each(stale_.begin(), end, [this](ColliderId id) { proxies_[id].is_stale = false; });
    stale_.erase(stale_.begin(), end);
    return true;
}

/// Groups a batch by the kinds of its solids, so that the narrow phase's branches are predicted.
bool BroadPhase::offer(std::span<const Candidate> batch, const NarrowPhase& narrow) {
    std::array<std::size_t, kind_pairs> starts{};
    for (const Candidate& pair : batch) ++starts[pair.solid_kinds];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    Candidate* const grouped = grouped_.room_for(batch.size());
    for (const Candidate& pair : batch) grouped[starts[pair.solid_kinds]++] = pair;
    return narrow({grouped, batch.size()});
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

        // Indexed, because a branch on the order of the actors would be a coin toss.
        const std::array<ColliderId, 2> both{id, other};
        const std::size_t first = tag.actor < other_tag.actor ? 0 : 1;
        const bool resting = ((kind | proxies_[other].kind) & moving) == 0;
        const Candidate pair{both[first], both[1 - first], kinds_of(tag, other_tag), response,
                             resting};
        if (keep && !resting) kept_.push_back(pair);
        if (may_touch(proxies_[id], proxies_[other])) batch_.push_back(pair);
    };
    const auto sleeve = [this, id](const Tree& /*tree*/) { return sleeve_of(id); };
    for_each_tree({filter, tag.actor}, (kind & slanted) != 0, sleeve,
                  [&](Tree& tree, const Seeker& seeker) {
                      const std::span<const ColliderId> found = tree.search(filed_[id], seeker);
                      for (const ColliderId other : found) {
                          prefetch(tags_[other]);
                          prefetch(proxies_[other]);
                      }
                      for (const ColliderId other : found) consider(other, seeker);
                  });
}

}  // namespace bitstep::broad
