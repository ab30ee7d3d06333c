#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "collision/broad_phase/broad_phase.hpp"
#include "collision/storage.hpp"
#include "prefetch.hpp"

namespace bitstep {

/// Two colliders that penetrate and do not ignore each other. `a` has the lower actor id.
struct ContactPair {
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

/// The pairs of one pass, sorted by (actor_a, actor_b, collider_a, collider_b). Pairs of static
/// colliders carry over to the next pass. A copy of the list cannot be read before its own first
/// pass.
class PairList {
    struct Rank {
        /// Both actor ids packed into one number. The lowest bits are dropped if they do not fit.
        std::uint32_t key;
        /// Indexes the dynamic pairs and then the static pairs.
        std::uint32_t index;
    };
    /// How many pairs ahead an iterator prefetches.
    static constexpr std::size_t look_ahead = 16;

public:
    class Iterator {
    public:
        Iterator(const PairList& list, std::size_t rank) : list_(&list), rank_(rank) {}
        const ContactPair& operator*() const { return list_->pair_of(list_->ranks_[rank_]); }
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

    /// Drops every pair except the static pairs that are still valid.
    void restart(const broad::BroadPhase& broad_phase);
    /// Makes room to accept that many more pairs.
    void reserve(std::size_t count) {
        dynamic_pairs_.room_for(dynamic_count_ + count);
        actors_.room_for(dynamic_count_ + count);
    }
    /// Where to write the next pair. The pair counts only after `accept_draft`.
    ContactPair& draft() { return dynamic_pairs_[dynamic_count_]; }
    void accept_draft(const broad::CandidatePair& candidate) {
        const ContactPair& pair = draft();
        if (candidate.is_static) return add_static(candidate);
        prefetch_ahead(pair);
        actors_[dynamic_count_++] = {number(pair.actor_a), number(pair.actor_b)};
    }
    [[nodiscard]] std::size_t size() const { return dynamic_count_ + static_pairs_.size(); }
    void sort();

private:
    [[nodiscard]] const ContactPair& pair_of(const Rank& rank) const {
        return rank.index < dynamic_count_ ? dynamic_pairs_[rank.index]
                                           : static_pairs_[rank.index - dynamic_count_].pair;
    }
    void add_static(const broad::CandidatePair& candidate);
    int rank_by_actors(int digit_bits);
    void sort_by_key(int key_bits, int widest_digit);
    void sort_ties();

    struct StaticPair {
        broad::CandidatePair candidate;
        ContactPair pair;
    };

    std::vector<StaticPair> static_pairs_;
    /// The pairs that are valid for this pass only.
    WorkBuffer<ContactPair> dynamic_pairs_;
    std::size_t dynamic_count_ = 0;
    /// Each pair's actor ids, so that sorting does not have to read the pairs again.
    WorkBuffer<std::array<std::uint32_t, 2>> actors_;
    WorkBuffer<Rank> ranks_;
    WorkBuffer<Rank> spare_ranks_;
};

}  // namespace bitstep
