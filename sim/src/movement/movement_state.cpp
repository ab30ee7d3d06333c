#include "movement/movement_state.hpp"

#include <algorithm>

#include "bitstep/limits.hpp"
#include "bitstep/result.hpp"

namespace bitstep::movement {

namespace {

// A long sweep is queried in strips that double in length, so its cost depends only on the distance
// to the first solid.
constexpr Pixels first_strip_length = 128;

}  // namespace

Pixels gap_to(const Proxy2d& solid, const Aabb2d& mover, Heading heading, Pixels limit) {
    const std::size_t across = heading.across();
    if (solid.box.high[across] <= mover.low[across] || mover.high[across] <= solid.box.low[across])
        return limit;
    const Pixels distance = solid.box.back(heading) - mover.front(heading);
    const bool stops = solid.one_way
                           ? heading == downward && distance >= 0
                           : solid.box.twice_centre(heading) > mover.twice_centre(heading);
    return stops ? std::clamp<Pixels>(distance, 0, limit) : limit;
}

Pixels MovementState::gap(Slot slot, Heading heading, Pixels limit) const {
    const Proxy2d& mover = colliders[slot];
    if ((mover.role & role::solid) == 0) return limit;
    const Roles blockers = mover.role == role::lift ? role::static_solid : role::solid;
    const Pixels front = mover.box.front(heading);
    Pixels least = tiles.gap(mover.box, heading, limit);
    const auto closes_gap = [&](Slot, const Proxy2d& solid) {
        least = gap_to(solid, mover.box, heading, least);
        return least == 0;
    };
    // Any solid that is ahead extends past the mover's centre.
    Pixels from = mover.box.twice_centre(heading) >> 1;
    for (Pixels reach = first_strip_length; least > 0 && from < front + least; reach *= 2) {
        const Pixels to = front + std::min(reach, least);
        const AreaQuery strip{mover.box.lane(heading, from, to), blockers, mover.filter, slot};
        if (colliders.any(strip, closes_gap)) break;
        from = to;
    }
    return least;
}

Pixels MovementState::distance_to_limit(Slot slot, Heading heading) const {
    return pixel_max - heading.sign * bodies[slot].position[heading.axis];
}

void MovementState::shift(Slot slot, Heading heading, Pixels distance) {
    if (distance == 0) return;
    BITSTEP_ASSERT(distance > 0 && distance <= distance_to_limit(slot, heading));
    bodies[slot].position[heading.axis] += static_cast<std::int32_t>(heading.sign * distance);
    bodies.mark_changed(slot);
    if (colliders[slot].role == role::none) return;
    if (colliders.has(role::trigger)) triggers.sweep(colliders, slot, heading, distance);
    colliders.shift(slot, heading.times(distance));
}

}  // namespace bitstep::movement
