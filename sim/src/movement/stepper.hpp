#pragma once

#include <span>
#include <vector>

#include "movement/convoy.hpp"
#include "movement/roster.hpp"
#include "movement/stage.hpp"

namespace bitstep::movement {

/// Moves the bodies through one step. It holds nothing between steps.
class Stepper {
public:
    void step(Stage& stage, std::span<const Roster::Line> bodies);

private:
    struct Plan;

    void move_batch(Stage& stage, std::span<const Roster::Line> bodies, std::span<Plan> plans);
    void move_nearby(Stage& stage, const Plan& plan);
    [[gnu::noinline]] void move_among_neighbours(Stage& stage, Slot slot, bool near_cells);
    [[gnu::noinline]] void move_anywhere(Stage& stage, Slot slot);
    template <class Gap>
    void move_by_rule(Stage& stage, Slot slot, const Gap& gap_of);
    void look_for_ground_later(Stage& stage, Slot slot);

    Convoy convoy_;
    /// The solids near the walker that is moving.
    std::vector<Slot> neighbours_;
    /// The bodies whose ground may be a collider, which can only be told when all have moved.
    std::vector<Slot> grounds_due_;
};

}  // namespace bitstep::movement
