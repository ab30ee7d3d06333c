#include "movement/stage.hpp"

#include <algorithm>

#include "bitstep/limits.hpp"

namespace bitstep::movement {

namespace {

// A long sweep is searched in stretches that double, so that it costs no more than the way to the
// first solid.
constexpr Pixels first_stretch = 128;

}  // namespace

Pixels gap_to(const Placed& solid, const Bounds& mover, Heading heading, Pixels limit) {
    const std::size_t across = heading.across();
    if (solid.box.high[across] <= mover.low[across] || mover.high[across] <= solid.box.low[across])
        return limit;
    const Pixels distance = solid.box.back(heading) - mover.front(heading);
    const bool stops = solid.one_way
                           ? heading == downward && distance >= 0
                           : solid.box.twice_centre(heading) > mover.twice_centre(heading);
    return stops ? std::clamp<Pixels>(distance, 0, limit) : limit;
}

Pixels Stage::gap(Slot slot, Heading heading, Pixels limit) const {
    const Placed& mover = colliders[slot];
    if ((mover.role & role::solid) == 0) return limit;
    const Roles blockers = mover.role == role::lift ? role::fixture : role::solid;
    const Pixels front = mover.box.front(heading);
    Pixels least = tiles.gap(mover.box, heading, limit);
    const auto closes_gap = [&](Slot, const Placed& solid) {
        least = gap_to(solid, mover.box, heading, least);
        return least == 0;
    };
    // A solid that is ahead reaches beyond the mover's centre.
    Pixels from = mover.box.twice_centre(heading) >> 1;
    for (Pixels reach = first_stretch; least > 0 && from < front + least; reach *= 2) {
        const Pixels to = front + std::min(reach, least);
        const Search stretch{mover.box.lane(heading, from, to), blockers, mover.filter, slot};
        if (colliders.any(stretch, closes_gap)) break;
        from = to;
    }
    return least;
}

Pixels Stage::room(Slot slot, Heading heading) const {
    return pixel_max - heading.sign * things[slot].position[heading.axis];
}

void Stage::shift(Slot slot, Heading heading, Pixels distance) {
    if (distance == 0) return;
    things[slot].position[heading.axis] += static_cast<std::int32_t>(heading.sign * distance);
    things.mark_changed(slot);
    if (colliders[slot].role == role::none) return;
    if (colliders.has(role::trigger)) triggers.sweep(colliders, slot, heading, distance);
    colliders.shift(slot, heading.times(distance));
}

}  // namespace bitstep::movement
