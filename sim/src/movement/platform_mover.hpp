#pragma once

#include <vector>

#include "movement/movement_state.hpp"
#include "movement/push_chain.hpp"

namespace bitstep::movement {

/// Moves a platform (a lift or a kinematic body) with its riders and the bodies that it pushes. The
/// result is the same as moving pixel by pixel.
/// After each pixel, it computes how many more pixels must have the same outcome, and moves that
/// far at once. It keeps no state between moves.
class PlatformMover {
public:
    /// `distance` must not exceed the platform's `gap` or `distance_to_limit`.
    void move(MovementState& state, Slot platform, Heading heading, Pixels distance);

private:
    void move_one_pixel(MovementState& state, Slot platform, Heading heading);
    void gather_riders(const MovementState& state, Slot platform, Heading heading);
    void add_member(Slot slot);
    void end_landed_drops(MovementState& state, Heading heading) const;
    [[nodiscard]] Pixels skippable_pixels(const MovementState& state, Heading heading,
                                          Pixels limit) const;

    PushChain push_chain_;
    std::vector<Slot> riders_;
    /// The platform, followed by the bodies that moved with it in the last pixel.
    std::vector<Slot> members_;
    std::vector<bool> is_member_;
};

}  // namespace bitstep::movement
