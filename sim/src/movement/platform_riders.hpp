#pragma once

#include <vector>

#include "movement/movement_state.hpp"

namespace bitstep::movement {

/// Moves a lift (a moving platform) and its riders, with the same result as moving pixel by pixel.
/// After each pixel, it computes how many more pixels must have the same outcome, and moves that
/// far at once. It keeps no state between moves.
class PlatformRiders {
public:
    /// `distance` must not exceed the lift's `gap` or `distance_to_limit`.
    void carry(MovementState& state, Slot lift, Heading heading, Pixels distance);

private:
    void gather_riders(const MovementState& state, Slot lift, Heading heading);
    void move_one_pixel(MovementState& state, Heading heading);
    [[nodiscard]] Pixels skippable_pixels(const MovementState& state, Heading heading,
                                          Pixels limit) const;

    /// The lift, followed by its riders. After a pixel, only those that moved remain.
    std::vector<Slot> members_;
    std::vector<bool> is_member_;
};

}  // namespace bitstep::movement
