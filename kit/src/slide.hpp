#pragma once

#include <vector>

#include "mover.hpp"

namespace bitstep::kit {

/// The most sweeps that one motion takes. What is left of the motion after them is dropped.
inline constexpr int sweeps_max = 8;

/// The margin by which a body's colliders shrink for a sweep. A body therefore ends inside what it
/// meets, and one that rests on a floor clears the floor's seams.
inline constexpr Fixed body_margin = Fixed::ratio(1, 256);

struct Slide {
    struct Stop {
        Vec3 position;
        Touch touch;
    };

    Vec3 position;
    /// Where each surface deflected the motion, in order.
    std::vector<Stop> stops;
};

/// Collide-and-slide that treats all surfaces alike.
Slide slide(const Mover& mover, const Vec3& from, const Vec3& motion, const ActorFilter& hits,
            Fixed margin = 0);

}  // namespace bitstep::kit
