#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "movement/movement_state.hpp"

namespace bitstep::movement {

/// Works out what one pixel of a kinematic body's move does to the bodies in its way, and to the
/// bodies in theirs. It keeps no state between calls.
class PushChain {
public:
    /// Call it before the platform moves. It sets `squashed` on the pushed bodies that cannot give
    /// way, and returns those that must move one pixel. The result is valid until the next call.
    std::span<const Slot> push(MovementState& state, Slot platform, Heading heading);

private:
    struct Marks {
        bool in_chain = false;
        /// Whether the body cannot give way.
        bool stuck = false;
        bool pushed = false;
    };

    void gather(const MovementState& state, Slot platform, Heading heading);
    void mark_stuck(const MovementState& state, Heading heading);
    void mark_pushed(const MovementState& state, Slot platform, Heading heading);

    /// The bodies that a chain of contacts links to the platform, from back to front.
    std::vector<Slot> chain_;
    std::vector<Slot> moved_;
    /// By slot.
    std::vector<Marks> marks_;
};

}  // namespace bitstep::movement
