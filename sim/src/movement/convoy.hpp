#pragma once

#include <vector>

#include "movement/stage.hpp"

namespace bitstep::movement {

/// Moves a lift and its riders as if pixel by pixel. After each pixel it works out how many more
/// must go exactly the same way, and takes those at once. It holds nothing between moves.
class Convoy {
public:
    /// The distance is within the lift's gap and room.
    void carry(Stage& stage, Slot lift, Heading heading, Pixels distance);

private:
    void gather_riders(const Stage& stage, Slot lift, Heading heading);
    void move_one_pixel(Stage& stage, Heading heading);
    [[nodiscard]] Pixels repeats(const Stage& stage, Heading heading, Pixels limit) const;

    /// The lift and then its riders; after a pixel, only those that moved.
    std::vector<Slot> members_;
    std::vector<bool> is_member_;
};

}  // namespace bitstep::movement
