#include "collision/pair_list.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>
#include <tuple>

#include "cpu.hpp"

namespace bitstep {
namespace {

constexpr int digit_bits_max = 12;

/// If the last radix digit would have only a few bits, it is left to `sort_ties`, which saves a
/// round.
int key_bits_for(int id_bits, int digit_bits) {
    const int whole = 2 * id_bits;
    const int rest = whole % digit_bits;
    return std::min(whole > digit_bits && rest <= digit_bits / 3 ? whole - rest : whole, 32);
}

}  // namespace

void PairList::restart(const broad::BroadPhase& broad_phase) {
    dynamic_count_ = 0;
    std::erase_if(static_pairs_, [&broad_phase](const StaticPair& entry) {
        return broad_phase.is_dirty(entry.candidate.a) || broad_phase.is_dirty(entry.candidate.b);
    });
    // Every pair of a new scene is static until the first move, so the list can shrink a lot.
    if (static_pairs_.capacity() > 8 * static_pairs_.size() + 4096) static_pairs_.shrink_to_fit();
}

[[gnu::noinline]] void PairList::add_static(const broad::CandidatePair& candidate) {
    static_pairs_.push_back({candidate, draft()});
}

void PairList::sort() {
    ranks_.resize(size());
    if (size() == 0) return;
    const int count_bits = 32 - std::countl_zero(static_cast<std::uint32_t>(size()));
    const int widest_digit = std::clamp(count_bits, 4, digit_bits_max);
    run_kernel([&] { sort_by_key(rank_by_actors(widest_digit), widest_digit); });
    sort_ties();
}

/// Fills `ranks_` with the shortest possible sort keys, and returns their width in bits.
int PairList::rank_by_actors(int digit_bits) {
    const std::span actors{actors_.room_for(size()), size()};
    std::ranges::transform(static_pairs_, actors.subspan(dynamic_count_).begin(),
                           [](const StaticPair& at) {
                               return std::array{number(at.pair.actor_a), number(at.pair.actor_b)};
                           });
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
    for (const auto& [a, b] : actors) {
        lowest = std::min(lowest, a);
        highest = std::max(highest, b);
    }
    const int id_bits = 32 - std::countl_zero(highest - lowest);
    const int key_bits = key_bits_for(id_bits, digit_bits);
    for (std::uint32_t index = 0; index < actors.size(); ++index) {
        const auto [a, b] = actors[index];
        const std::uint64_t both = std::uint64_t{a - lowest} << id_bits | (b - lowest);
        ranks_[index] = {static_cast<std::uint32_t>(both >> (2 * id_bits - key_bits)), index};
    }
    return key_bits;
}

/// A radix sort.
void PairList::sort_by_key(int key_bits, int widest_digit) {
    const int rounds = (key_bits + widest_digit - 1) / widest_digit;
    const int digit_bits = (key_bits + rounds - 1) / rounds;
    const std::uint32_t digits = 1U << digit_bits;

    std::array<std::uint32_t, 1 << digit_bits_max> starts;
    spare_ranks_.resize(ranks_.size());
    for (int shift = 0; shift < key_bits; shift += digit_bits) {
        const auto start_for = [&](const Rank& rank) -> std::uint32_t& {
            return starts[rank.key >> shift & (digits - 1)];
        };
        std::fill_n(starts.begin(), digits, 0);
        for (const Rank& rank : ranks_) ++start_for(rank);
        std::exclusive_scan(starts.begin(), starts.begin() + digits, starts.begin(), 0U);
        for (const Rank rank : ranks_) spare_ranks_[start_for(rank)++] = rank;
        ranks_.swap(spare_ranks_);
    }
}

/// Orders the pairs that share a key.
void PairList::sort_ties() {
    const auto order = [this](const Rank& rank) {
        const ContactPair& pair = pair_of(rank);
        return std::tuple{pair.actor_a, pair.actor_b, pair.collider_a, pair.collider_b};
    };
    const auto end = ranks_.end();
    for (auto first = ranks_.begin(); first != end;) {
        first = std::ranges::adjacent_find(first, end, {}, &Rank::key);
        const auto last =
            std::find_if(first, end, [first](const Rank& rank) { return rank.key != first->key; });
        std::ranges::sort(first, last, {}, order);
        first = last;
    }
}

}  // namespace bitstep
