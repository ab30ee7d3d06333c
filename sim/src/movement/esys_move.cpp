// One step of 2D movement.
#include <algorithm>

#include "bitstep/limits.hpp"
#include "movement/plane.hpp"

namespace bitstep {

namespace movement {
namespace {

void fall(Body& body) {
    const Fixed fastest = body.max_fall > 0 ? body.max_fall : body_speed_max;
    body.vy = std::clamp(body.vy + body.gravity, -body_speed_max, fastest);
}

}  // namespace
}  // namespace movement

std::span<const Slot> Plane::esys_move() {
    const auto bodies = roster_.lines(stage_.things);
    const auto is_lift = [&](Slot slot) {
        return stage_.colliders[slot].role == movement::role::lift;
    };
    stage_.things.begin_step();
    stage_.triggers.begin_step(stage_.colliders);
    if (stage_.colliders.has(movement::role::lift)) {
        for (const auto& body : bodies) {
            if (is_lift(body.slot)) move_body(body.slot);
        }
    }
    for (const auto& body : bodies) {
        if (!is_lift(body.slot)) move_body(body.slot);
    }
    for (const auto& body : bodies) find_ground(body.slot);
    stage_.triggers.end_step(stage_.colliders, stage_.things);
    return stage_.things.end_step();
}

void Plane::move_body(Slot slot) {
    Body& body = *stage_.things[slot].parts.body;
    const Body before = body;
    if (body.policy == Policy::platformer) movement::fall(body);
    const bool rising = body.vy < 0;
    body.hit_wall = move_along(slot, movement::x_axis, body.vx, body.rx);
    body.hit_ceiling = move_along(slot, movement::y_axis, body.vy, body.ry) && rising;
    if (body != before) stage_.things.mark_changed(slot);
}

// Returns whether a solid stopped the body.
bool Plane::move_along(Slot slot, std::size_t axis, Fixed& speed, Fixed& remainder) {
    if (speed == 0) return false;
    const movement::Heading heading{axis, speed > 0 ? 1 : -1};
    const std::int64_t total = remainder.raw() + speed.raw();
    const movement::Pixels wanted = heading.sign * (total / Fixed::raw_one);
    remainder = Fixed::from_raw(total % Fixed::raw_one);

    const movement::Pixels gap = stage_.gap(slot, heading, wanted + 1);
    const movement::Pixels distance = std::min({wanted, gap, stage_.room(slot, heading)});
    if (stage_.colliders[slot].role == movement::role::lift) {
        convoy_.carry(stage_, slot, heading, distance);
    } else {
        stage_.shift(slot, heading, distance);
    }
    if (gap > wanted) return false;
    speed = remainder = 0;
    return true;
}

void Plane::find_ground(Slot slot) {
    Body& body = *stage_.things[slot].parts.body;
    const bool on_ground = body.vy >= 0 && stage_.gap(slot, movement::downward, 1) == 0;
    if (on_ground == body.on_ground) return;
    body.on_ground = on_ground;
    stage_.things.mark_changed(slot);
}

}  // namespace bitstep
