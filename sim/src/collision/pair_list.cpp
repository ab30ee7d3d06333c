#include "collision/pair_list.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>

namespace bitstep {

void PairList::restart(const broad::BroadPhase& broad_phase) {
    actors_.clear();
    passing_count_ = 0;
    std::erase_if(resting_, [&broad_phase](const Resting& resting) {
        return broad_phase.is_stale(resting.candidate.a) ||
               broad_phase.is_stale(resting.candidate.b);
    });
    // A new scene is all at rest, until its first move.
    if (resting_.capacity() > 8 * resting_.size() + 4096) resting_.shrink_to_fit();
}

void PairList::sort() {
    ranks_.resize(size());
    if (size() == 0) return;
    sort_by_key(rank_by_actors());
    sort_ties();
}

/// Fills `ranks_` with keys that are as short as can be, and returns their width in bits.
int PairList::rank_by_actors() {
    for (const Resting& resting : resting_) {
        actors_.push_back({number(resting.pair.actor_a), number(resting.pair.actor_b)});
    }
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
    for (const auto& [a, b] : actors_) {
        lowest = std::min(lowest, a);
        highest = std::max(highest, b);
    }
    const int id_bits = 32 - std::countl_zero(highest - lowest);
    const int key_bits = std::min(2 * id_bits, 32);
    for (std::uint32_t index = 0; index < ranks_.size(); ++index) {
        const auto [a, b] = actors_[index];
        const std::uint64_t both = std::uint64_t{a - lowest} << id_bits | (b - lowest);
        ranks_[index] = {static_cast<std::uint32_t>(both >> (2 * id_bits - key_bits)), index};
    }
    return key_bits;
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
            return starts[rank.key >> shift & (digits - 1)];
        };
        std::fill_n(starts.begin(), digits, 0);
        for (const Rank& rank : ranks_) ++start_for(rank);
        std::uint32_t total = 0;
        for (std::size_t d = 0; d < digits; ++d) total += std::exchange(starts[d], total);
        for (const Rank& rank : ranks_) spare_ranks_[start_for(rank)++] = rank;
        ranks_.swap(spare_ranks_);
    }
}

/// Orders the pairs that share a key.
void PairList::sort_ties() {
    const auto order = [this](const Rank& rank) {
        const FoundPair& pair = pair_of(rank);
        return std::tuple{pair.actor_a, pair.actor_b, pair.collider_a, pair.collider_b};
    };
    for (auto first = ranks_.begin(); first != ranks_.end();) {
        auto last = first + 1;
        while (last != ranks_.end() && last->key == first->key) ++last;
        if (last - first > 1) std::ranges::sort(first, last, {}, order);
        first = last;
    }
}

}  // namespace bitstep
