// The broad phase's part of a pass. Candidates go to the narrow phase in small batches, so that
// memory stays bounded and a pass with too many pairs stops early.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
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

/// One bit a candidate. With no branch on a verdict, the loads of many overlap.
struct Verdicts {
    static constexpr std::size_t count_max = 64;
    std::uint64_t touching = 0;
    std::uint64_t stale = 0;

    void add(std::size_t first, const Verdicts& some) {
        touching |= some.touching << first;
        stale |= some.stale << first;
    }
};

/// What `may_touch` says of four candidates, and which of them have a stale collider.
inline Verdicts judge_four(const Candidate* pairs, const Proxy* proxies) {
    using Shorts [[gnu::vector_size(16)]] = std::uint16_t;
    using SignedShorts [[gnu::vector_size(16)]] = std::int16_t;
    // The difference of the centres, and the sums of the reaches and of the flags.
    const auto combine = [proxies](Lanes4& row, const Candidate& pair) {
        constexpr std::uint16_t minus = UINT16_MAX;
        Shorts a, b;
        std::memcpy(&a, &proxies[pair.a], sizeof a);
        std::memcpy(&b, &proxies[pair.b], sizeof b);
        row = reinterpret_cast<Lanes4>(a + b * Shorts{minus, minus, minus, 1, 1, 1, 1, 1});
    };
    Lanes4 within = {-1, -1, -1, -1};
    const auto keep_within = [&within](const Lanes4& offsets, const Lanes4& reaches) {
        const auto ahead = reinterpret_cast<SignedShorts>(offsets);
        const auto behind = reinterpret_cast<SignedShorts>(-reinterpret_cast<Shorts>(offsets));
        const auto distances = reinterpret_cast<Shorts>(ahead > behind ? ahead : behind);
        within &= reinterpret_cast<Lanes4>(distances <= reinterpret_cast<Shorts>(reaches));
    };
    // The two bytes that follow Z are flags, of which the second is `is_stale`.
    static_assert(offsetof(Proxy, is_stale) == 7);
    constexpr auto flags = std::bit_cast<std::int32_t>(std::array<std::int8_t, 4>{0, 0, -1, -1});
    constexpr auto stale = std::bit_cast<std::int32_t>(std::array<std::int8_t, 4>{0, 0, 0, -1});

    std::array<Lanes4, 4> rows;
    combine(rows[0], pairs[0]);
    combine(rows[1], pairs[1]);
    combine(rows[2], pairs[2]);
    combine(rows[3], pairs[3]);
    transpose(rows);
    const auto& [xy, z, reach_xy, reach_z] = rows;
    keep_within(xy, reach_xy);
    keep_within(z, reach_z | flags);
    const Lanes4 touching = within == -1;
    const Lanes4 is_stale = (z & stale) > 0;
    return {negative_lanes(touching), negative_lanes(is_stale)};
}

Verdicts judge(std::span<const Candidate> pairs, const Proxy* proxies) {
    Verdicts verdicts;
    std::size_t at = 0;
    for (; at + 4 <= pairs.size(); at += 4) verdicts.add(at, judge_four(&pairs[at], proxies));
    for (; at < pairs.size(); ++at) {
        const Proxy& a = proxies[pairs[at].a];
        const Proxy& b = proxies[pairs[at].b];
        verdicts.add(at, {may_touch(a, b), a.is_stale || b.is_stale});
    }
    return verdicts;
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
        const std::span<Candidate* const> near = sift_kept(left, count);
        going = going && offer(near, narrow);
        for (; !dropped_.empty(); dropped_.pop_back()) {
            *dropped_.back() = kept_.back();
            kept_.pop_back();
        }
    }
    return going;
}

/// Of some kept candidates, returns those that may touch. It lists those with a stale collider in
/// `dropped_`.
std::span<Candidate* const> BroadPhase::sift_kept(std::size_t first, std::size_t count) {
    Candidate** const batch = batch_.room_for(count);
    dropped_.reserve(batch_.size());
    const Proxy* const proxies = proxies_.data();
    std::size_t near = 0;
    for (std::size_t done = 0; done < count; done += Verdicts::count_max) {
        Candidate* const pairs = &kept_[first + done];
        const auto [touching, stale] =
            judge({pairs, std::min(count - done, Verdicts::count_max)}, proxies);
        for_each_bit(touching & ~stale, [&](unsigned bit) {
            Candidate& pair = pairs[bit];
            const Proxy& a = proxies[pair.a];
            const Proxy& b = proxies[pair.b];
            batch[near] = &pair;
            near += std::size_t{a.has_turned} | std::size_t{b.has_turned} |
                    std::size_t{!pair.divider.parts(a, b)};
        });
        for_each_bit(stale, [&](unsigned bit) { dropped_.push_back(&pairs[bit]); });
    }
    return {batch, near};
}

bool BroadPhase::offer_new(const FilterTable& filters, const NarrowPhase& narrow) {
    const std::size_t kept_max = batch_size + kept_per_collider_max * proxies_.size();
    // Growing by steps would hold the old and the new list at once, when both are largest.
    if (kept_.empty()) kept_.reserve(kept_per_collider_usual * trees_[moving].size());
    std::size_t complete = 0;
    for (const ColliderId id : stale_) {
        const bool keep = kept_.size() < kept_max;
        complete += keep ? 1 : 0;
        if (proxies_[id].kind != absent) {
            run_kernel([&] { find_neighbours(id, filters, keep); });
        }
        if (fresh_.size() >= batch_size && !offer_fresh(narrow)) return false;
    }
    if (!offer_fresh(narrow)) return false;

    // The list only grows here, so those whose candidates were kept come first.
    const auto end = stale_.begin() + static_cast<std::ptrdiff_t>(complete);
    std::for_each(stale_.begin(), end, [this](ColliderId id) { proxies_[id].is_stale = false; });
    stale_.erase(stale_.begin(), end);
    return true;
}

/// They are kept only after their test, so that they keep the dividers that it gives them.
bool BroadPhase::offer_fresh(const NarrowPhase& narrow) {
    const std::span batch{batch_.room_for(fresh_.size()), fresh_.size()};
    std::iota(batch.begin(), batch.end(), fresh_.data());
    const bool going = offer(batch, narrow);
    for (const Candidate& pair : fresh_) {
        if (pair.is_kept) kept_.push_back(pair);
    }
    fresh_.clear();
    return going;
}

/// Groups a batch by the kinds of its solids, so that the narrow phase's branches are predicted.
bool BroadPhase::offer(std::span<Candidate* const> batch, const NarrowPhase& narrow) {
    std::array<std::size_t, kind_pairs> starts{};
    for (const Candidate* const pair : batch) ++starts[pair->solid_kinds];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    Candidate** const grouped = grouped_.room_for(batch.size());
    for (Candidate* const pair : batch) grouped[starts[pair->solid_kinds]++] = pair;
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
        const bool is_near = may_touch(proxies_[id], proxies_[other]);
        const bool is_kept = keep && !resting;
        if (!is_near && !is_kept) return;
        // Field by field: a copy of a whole would have to wait for its parts to be stored.
        Candidate& pair = (is_near ? fresh_ : kept_).emplace_back();
        pair.a = both[first];
        pair.b = both[1 - first];
        pair.solid_kinds = kinds_of(tag, other_tag);
        pair.blocks = response == Response::block;
        pair.is_resting = resting;
        pair.is_kept = is_kept;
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
