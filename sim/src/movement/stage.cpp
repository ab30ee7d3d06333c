#include "movement/stage.hpp"

#include <algorithm>

#include "bitstep/limits.hpp"

namespace bitstep::movement {

namespace {

// A long sweep is searched in stretches that double, so that it costs no more than the way to the
// first solid.
constexpr Pixels first_stretch = 128;

bool stops(const Placed& solid, const Bounds& mover, Heading heading) {
    if (solid.one_way) return heading == downward && solid.box.low[y_axis] >= mover.high[y_axis];
    return solid.box.twice_centre(heading) > mover.twice_centre(heading);
}

}  // namespace

Pixels Stage::gap(Slot slot, Heading heading, Pixels limit) const {
    const Placed& mover = colliders[slot];
    if ((mover.role & role::solid) == 0) return limit;
    const Roles blockers = mover.role == role::lift ? role::fixture : role::solid;
    const Pixels front = mover.box.front(heading);
    Pixels least = tiles.gap(mover.box, heading, limit);
    const auto closes_gap = [&](Slot, const Placed& solid) {
        if (stops(solid, mover.box, heading)) {
            least = std::clamp<Pixels>(solid.box.back(heading) - front, 0, least);
        }
        return least == 0;
    };
    // A solid that is ahead reaches beyond the mover's centre.
    Pixels from = mover.box.twice_centre(heading) >> 1;
    for (Pixels reach = first_stretch; least > 0 && from < front + least; reach *= 2) {
        const Pixels to = front + std::min(reach, least);
        if (colliders.any(mover.box.lane(heading, from, to), blockers, mover.filter, closes_gap))
            break;
        from = to;
    }
    return least;
}

Pixels Stage::room(Slot slot, Heading heading) const {
    const Point& position = *things[slot].parts.position2d;
    return pixel_max - heading.sign * (heading.axis == x_axis ? position.x : position.y);
}

void Stage::shift(Slot slot, Heading heading, Pixels distance) {
    if (distance == 0) return;
    Point& position = *things[slot].parts.position2d;
    (heading.axis == x_axis ? position.x : position.y) +=
        static_cast<std::int32_t>(heading.sign * distance);
    things.mark_changed(slot);
    if (colliders[slot].role == role::none) return;
    if (colliders.has(role::trigger)) triggers.sweep(colliders, slot, heading, distance);
    colliders.shift(slot, heading, distance);
}

}  // namespace bitstep::movement
