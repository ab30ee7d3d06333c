#pragma once

#include <algorithm>
#include <vector>

#include "bitstep/world/game.hpp"
#include "state/globals.hpp"

namespace bitstep {

/// The seats that have any state, in ascending order. A seat with none has no record, so that it
/// hashes like one that was never used.
class SeatStates {
public:
    [[nodiscard]] const std::vector<SeatState>& all() const { return seats_; }

    /// The first record at or after `seat`, or null.
    [[nodiscard]] const SeatState* first_from(Seat seat) const {
        const auto found = std::ranges::lower_bound(seats_, seat, {}, &SeatState::seat);
        return found == seats_.end() ? nullptr : &*found;
    }

    [[nodiscard]] const SeatState& operator[](Seat seat) const {
        const SeatState* const found = first_from(seat);
        return found != nullptr && found->seat == seat ? *found : internal::defaults<SeatState>();
    }

    /// Calls `change` with the seat's record.
    void edit(Seat seat, const auto& change) {
        auto found = std::ranges::lower_bound(seats_, seat, {}, &SeatState::seat);
        if (found == seats_.end() || found->seat != seat) found = seats_.insert(found, {seat});
        change(*found);
        if (found->is_unused()) seats_.erase(found);
        digest_.reset();
    }

    [[nodiscard]] std::uint64_t digest(auto& digester) {
        if (!digest_) {
            digest_ = 0;
            for (const SeatState& seat : seats_) *digest_ += digester.of(seat);
        }
        return *digest_;
    }

private:
    std::vector<SeatState> seats_;
    std::optional<std::uint64_t> digest_;
};

// How a frame changes the seats.

Status apply_join(World& world, const Join& join);
Status apply_leave(World& world, const Leave& leave);

/// Stores the inputs, and runs each seat's controller and then its actions, by ascending seat. The
/// inputs of a seat that has left in this frame are dropped.
void run_controllers(World& world, const Frame& frame);

}  // namespace bitstep
