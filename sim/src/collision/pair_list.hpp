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
    /// A pair's index in `found_`, and its two actors as one number.
    struct Rank {
        std::uint64_t key;
        std::uint32_t index;
    };

public:
    class Iterator {
    public:
        Iterator(const FoundPair* found, const Rank* rank) : found_(found), rank_(rank) {}
        const FoundPair& operator*() const { return found_[rank_->index]; }
        Iterator& operator++() {
            ++rank_;
            return *this;
        }
        bool operator==(const Iterator&) const = default;

    private:
        const FoundPair* found_;
        const Rank* rank_;
    };

    [[nodiscard]] std::size_t size() const { return ranks_.size(); }
    [[nodiscard]] bool empty() const { return ranks_.empty(); }
    const FoundPair& operator[](std::size_t at) const { return found_[ranks_[at].index]; }
    [[nodiscard]] Iterator begin() const { return {found_.data(), ranks_.data()}; }
    [[nodiscard]] Iterator end() const { return {found_.data(), ranks_.data() + ranks_.size()}; }

    // A pass calls these in order.

    /// Drops every pair but the resting ones that still hold.
    void restart(const broad::BroadPhase& broad_phase);
    void add(const broad::Candidate& candidate, const FoundPair& pair) {
        found_.push_back(pair);
        if (candidate.resting == 0) return;
        std::swap(found_[resting_.size()], found_.back());
        resting_.push_back(candidate);
    }
    [[nodiscard]] std::size_t count_so_far() const { return found_.size(); }
    void sort();

private:
    int rank_by_actors();
    void sort_by_key(int key_bits);
    void sort_ties();

    /// In the order of discovery, except that the resting pairs come first.
    std::vector<FoundPair> found_;
    std::vector<broad::Candidate> resting_;
    WorkBuffer<Rank> ranks_;
    WorkBuffer<Rank> spare_ranks_;
};

}  // namespace bitstep
