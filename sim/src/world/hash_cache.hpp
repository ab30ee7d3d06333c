#pragma once

#include <array>
#include <optional>
#include <vector>

#include "slot.hpp"
#include "state/digest.hpp"

namespace bitstep {

struct WorldState;

/// The digests of a world's pieces, and marks on those that have changed since.
class HashCache {
public:
    void add_slot(Slot slot) {
        if (slot >= stale_parts_.size()) stale_parts_.resize(slot + 1);
    }
    void mark(Slot slot, Parts parts) {
        const Parts before = stale_parts_[slot];
        stale_parts_[slot] = before | parts;
        if (before == 0) list_stale(slot);
    }
    void mark_match() { match_.reset(); }
    void mark_row(std::int32_t y);

    /// Brings the marked digests up to date.
    [[nodiscard]] std::uint64_t hash(WorldState& state);

private:
    /// Out of line, so that a move need not save registers for the list's growth.
    [[gnu::noinline]] void list_stale(Slot slot) { stale_slots_.push_back(slot); }
    void refresh_actors(const WorldState& state);
    void refresh_rows(const WorldState& state);
    void replace(std::uint64_t& digest, std::uint64_t fresh) {
        sum_ += fresh - digest;
        digest = fresh;
    }

    // Of the actors' and the rows' digests.
    std::uint64_t sum_ = 0;

    std::vector<std::array<std::uint64_t, all_parts.size()>> actors_;
    std::vector<Parts> stale_parts_;
    std::vector<Slot> stale_slots_;

    // A stale row has the digest 0, and is listed once.
    std::vector<std::uint64_t> rows_;
    std::vector<std::int32_t> stale_rows_;

    std::optional<std::uint64_t> setup_;
    std::optional<std::uint64_t> match_;
};

}  // namespace bitstep
