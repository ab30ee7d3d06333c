#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "collision/broad/broad_phase.hpp"
#include "collision/storage.hpp"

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
        /// The two actors as one number.
        std::uint64_t key;
        const FoundPair* pair;
    };
    /// How many pairs ahead an iterator starts to load them.
    static constexpr std::ptrdiff_t look_ahead = 8;

public:
    class Iterator {
    public:
        Iterator(const Rank* rank, const Rank* end) : rank_(rank), end_(end) {}
        const FoundPair& operator*() const { return *rank_->pair; }
        Iterator& operator++() {
            if (end_ - ++rank_ > look_ahead) prefetch(*rank_[look_ahead].pair);
            return *this;
        }
        bool operator==(const Iterator&) const = default;

    private:
        const Rank* rank_;
        const Rank* end_;
    };

    [[nodiscard]] Iterator begin() const { return {ranks_.data(), ranks_.data() + ranks_.size()}; }
    [[nodiscard]] Iterator end() const {
        return {ranks_.data() + ranks_.size(), ranks_.data() + ranks_.size()};
    }

    // A pass calls these in order.

    /// Drops every pair but the resting ones that still hold.
    void restart(const broad::BroadPhase& broad_phase);
    /// Where to write a pair, which counts only once it is accepted.
    FoundPair& draft() { return passing_.room_for(passing_count_ + 1)[passing_count_]; }
    void accept_draft(const broad::Candidate& candidate) {
        if (!candidate.is_resting) {
            ++passing_count_;
        } else {
            resting_.push_back({candidate, passing_[passing_count_]});
        }
    }
    [[nodiscard]] std::size_t size() const { return passing_count_ + resting_.size(); }
    void sort();

private:
    int rank_by_actors();
    void sort_by_key(int key_bits);
    void sort_ties();

    struct Resting {
        broad::Candidate candidate;
        FoundPair pair;
    };

    std::vector<Resting> resting_;
    /// The pairs that hold for this pass alone.
    WorkBuffer<FoundPair> passing_;
    std::size_t passing_count_ = 0;
    WorkBuffer<Rank> ranks_;
    WorkBuffer<Rank> spare_ranks_;
};

}  // namespace bitstep
