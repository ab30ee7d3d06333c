#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "collision/broad/broad_phase.hpp"
#include "collision/storage.hpp"
#include "prefetch.hpp"

namespace bitstep {

/// Two colliders that penetrate and do not ignore each other. `a` has the lower actor id.
struct FoundPair {
    ActorId actor_a;
    ActorId actor_b;
    std::uint32_t collider_a;
    std::uint32_t collider_b;
    /// For `Space::channel_name`.
    std::uint8_t channel_a;
    std::uint8_t channel_b;
    Response response;
    /// Only for a blocking pair.
    Manifold manifold;
};

/// The pairs of one pass, by (actor_a, actor_b, collider_a, collider_b). Pairs of still colliders
/// carry over to the next pass. A copy cannot be read before its own first pass.
class PairList {
    struct Rank {
        /// The two actors as one number, less its lowest bits if it has too many.
        std::uint32_t key;
        /// Passing pairs come before resting ones.
        std::uint32_t index;
    };
    /// How many pairs ahead an iterator starts to load them.
    static constexpr std::size_t look_ahead = 16;

public:
    class Iterator {
    public:
        Iterator(const PairList& list, std::size_t rank) : list_(&list), rank_(rank) {}
        const FoundPair& operator*() const { return list_->pair_of(list_->ranks_[rank_]); }
        Iterator& operator++() {
            const std::size_t ahead = ++rank_ + look_ahead;
            if (ahead < list_->ranks_.size()) prefetch(list_->pair_of(list_->ranks_[ahead]));
            return *this;
        }
        bool operator==(const Iterator&) const = default;

    private:
        const PairList* list_;
        std::size_t rank_;
    };

    [[nodiscard]] Iterator begin() const { return {*this, 0}; }
    [[nodiscard]] Iterator end() const { return {*this, ranks_.size()}; }

    // A pass calls these in order.

    /// Drops every pair but the resting ones that still hold.
    void restart(const broad::BroadPhase& broad_phase);
    /// Makes room to accept that many more pairs.
    void expect(std::size_t count) {
        passing_.room_for(passing_count_ + count);
        actors_.room_for(passing_count_ + count);
    }
    /// Where to write a pair, which counts only once it is accepted.
    FoundPair& draft() { return passing_[passing_count_]; }
    void accept_draft(const broad::Candidate& candidate) {
        const FoundPair& pair = draft();
        if (candidate.is_resting) return rest(candidate);
        prefetch_ahead(pair);
        actors_[passing_count_++] = {number(pair.actor_a), number(pair.actor_b)};
    }
    [[nodiscard]] std::size_t size() const { return passing_count_ + resting_.size(); }
    void sort();

private:
    [[nodiscard]] const FoundPair& pair_of(const Rank& rank) const {
        return rank.index < passing_count_ ? passing_[rank.index]
                                           : resting_[rank.index - passing_count_].pair;
    }
    void rest(const broad::Candidate& candidate);
    int rank_by_actors(int digit_bits);
    void sort_by_key(int key_bits, int widest_digit);
    void sort_ties();

    struct Resting {
        broad::Candidate candidate;
        FoundPair pair;
    };

    std::vector<Resting> resting_;
    /// The pairs that hold for this pass alone.
    WorkBuffer<FoundPair> passing_;
    std::size_t passing_count_ = 0;
    /// Of each pair by its index, so that ranking need not read the pairs again.
    WorkBuffer<std::array<std::uint32_t, 2>> actors_;
    WorkBuffer<Rank> ranks_;
    WorkBuffer<Rank> spare_ranks_;
};

}  // namespace bitstep
