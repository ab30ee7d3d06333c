#include "collision/pair_list.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>

namespace bitstep {

void PairList::restart(const broad::BroadPhase& broad_phase) {
    ranks_.clear();
    passing_count_ = 0;
    std::erase_if(resting_, [&broad_phase](const Resting& resting) {
        return broad_phase.is_stale(resting.candidate.a) ||
               broad_phase.is_stale(resting.candidate.b);
    });
    // A new scene is all at rest, until its first move.
    if (resting_.capacity() > 8 * resting_.size() + 4096) resting_.shrink_to_fit();
}

void PairList::sort() {
    if (size() == 0) return;
    sort_by_key(rank_by_actors());
    sort_ties();
}

/// Fills `ranks_` with keys that are as short as can be, and returns their width in bits.
int PairList::rank_by_actors() {
    ranks_.resize(size());
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
    for (std::size_t i = 0; i < ranks_.size(); ++i) {
        const FoundPair& pair =
            i < passing_count_ ? passing_[i] : resting_[i - passing_count_].pair;
        ranks_[i] = {std::uint64_t{number(pair.actor_a)} << 32 | number(pair.actor_b), &pair};
        lowest = std::min(lowest, number(pair.actor_a));
        highest = std::max(highest, number(pair.actor_b));
    }
    const int id_bits = 32 - std::countl_zero(highest - lowest);
    for (Rank& rank : ranks_) {
        rank.key = ((rank.key >> 32) - lowest) << id_bits | ((rank.key & UINT32_MAX) - lowest);
    }
    return 2 * id_bits;
}

/// A radix sort, with digits that suit the number of pairs.
void PairList::sort_by_key(int key_bits) {
    constexpr int digit_bits_max = 12;
    const int count_bits = 32 - std::countl_zero(static_cast<std::uint32_t>(ranks_.size()));
    const int widest = std::clamp(count_bits, 4, digit_bits_max);
    const int rounds = (key_bits + widest - 1) / widest;
    const int digit_bits = (key_bits + rounds - 1) / rounds;
    const std::size_t digits = std::size_t{1} << digit_bits;

    std::array<std::uint32_t, 1 << digit_bits_max> starts;
    spare_ranks_.resize(ranks_.size());
    for (int shift = 0; shift < key_bits; shift += digit_bits) {
        const auto start_for = [&](const Rank& rank) -> std::uint32_t& {
            return starts[static_cast<std::size_t>(rank.key >> shift) & (digits - 1)];
        };
        std::fill_n(starts.begin(), digits, 0);
        for (const Rank& rank : ranks_) ++start_for(rank);
        std::uint32_t total = 0;
        for (std::size_t d = 0; d < digits; ++d) total += std::exchange(starts[d], total);
        for (const Rank& rank : ranks_) spare_ranks_[start_for(rank)++] = rank;
        ranks_.swap(spare_ranks_);
    }
}

/// Orders the pairs of the same two actors by their colliders.
void PairList::sort_ties() {
    const auto by_colliders = [](const Rank& left, const Rank& right) {
        const FoundPair& a = *left.pair;
        const FoundPair& b = *right.pair;
        return std::tie(a.collider_a, a.collider_b) < std::tie(b.collider_a, b.collider_b);
    };
    for (auto first = ranks_.begin(); first != ranks_.end();) {
        auto last = first + 1;
        while (last != ranks_.end() && last->key == first->key) ++last;
        if (last - first > 1) std::sort(first, last, by_colliders);
        first = last;
    }
}

}  // namespace bitstep
