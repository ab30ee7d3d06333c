#include "movement/platform_riders.hpp"

#include <algorithm>
#include <tuple>

#include "bitstep/result.hpp"

namespace bitstep::movement {

namespace {

constexpr Pixels least_lookahead = 32;

// Who rides and who is blocked depends only on the signs of three differences between a mover and a
// stationary collider: front to back, back to front, and centre to centre. Returns for how many
// more pixels, up to `limit`, all three keep the signs that they had before the last pixel.
Pixels pixels_until_change(const Aabb2d& mover, const Aabb2d& stationary, Heading heading,
                           Pixels limit) {
    for (const Pixels twice : {2 * (stationary.back(heading) - mover.front(heading)),
                               2 * (stationary.front(heading) - mover.back(heading)),
                               stationary.twice_centre(heading) - mover.twice_centre(heading)}) {
        if (twice >= -2) limit = std::clamp<Pixels>((twice - 1) / 2, 0, limit);
    }
    return limit;
}

}  // namespace

void PlatformRiders::carry(MovementState& state, Slot lift, Heading heading, Pixels distance) {
    BITSTEP_ASSERT(members_.empty() && state.colliders[lift].role == role::lift);
    is_member_.resize(state.bodies.size());
    // Looking only a little further than the last skip keeps the query small.
    Pixels lookahead = least_lookahead;
    while (distance > 0) {
        gather_riders(state, lift, heading);
        move_one_pixel(state, heading);
        --distance;
        const Pixels skip = skippable_pixels(state, heading, std::min(distance, lookahead));
        for (const Slot slot : members_) {
            state.shift(slot, heading, skip);
            is_member_[slot] = false;
        }
        members_.clear();
        distance -= skip;
        lookahead = 4 * skip + least_lookahead;
    }
}

void PlatformRiders::gather_riders(const MovementState& state, Slot lift, Heading heading) {
    members_.push_back(lift);
    is_member_[lift] = true;
    for (std::size_t next = 0; next < members_.size(); ++next) {
        const Proxy2d& base = state.colliders[members_[next]];

        const auto add_rider = [&](Slot slot, const Proxy2d& rider) {
            if (is_member_[slot] || rider.box.high[y_axis] != base.box.low[y_axis]) return;
            if (heading != upward && state.bodies[slot].speed[y_axis] < 0) return;
            is_member_[slot] = true;
            members_.push_back(slot);
        };
        state.colliders.each({base.box.row_above(), role::solid_body, base.filter}, add_rider);
    }
    std::ranges::sort(members_.begin() + 1, members_.end(), {}, [&](Slot slot) {
        return std::tuple{-state.colliders[slot].box.front(heading), state.colliders[slot].id};
    });
}

void PlatformRiders::move_one_pixel(MovementState& state, Heading heading) {
    state.shift(members_.front(), heading, 1);
    for (const Slot rider : std::span{members_}.subspan(1)) {
        if (state.distance_to_limit(rider, heading) > 0 && state.gap(rider, heading, 1) > 0) {
            state.shift(rider, heading, 1);
        } else {
            is_member_[rider] = false;
        }
    }
    std::erase_if(members_, [&](Slot slot) { return !is_member_[slot]; });
}

Pixels PlatformRiders::skippable_pixels(const MovementState& state, Heading heading,
                                        Pixels limit) const {
    for (const Slot slot : members_) {
        if (limit == 0) break;
        const Proxy2d& mover = state.colliders[slot];
        const bool rides = mover.role == role::solid_body;
        if (rides) {
            limit = std::min(state.tiles.gap(mover.box, heading, limit),
                             state.distance_to_limit(slot, heading));
        }
        // The margin includes colliders that touch the mover, or did before the last pixel.
        const Aabb2d way = mover.box.swept_by(heading.times(limit)).grown(2);
        const auto shorten = [&](Slot other, const Proxy2d& stationary) {
            if (!is_member_[other])
                limit = pixels_until_change(mover.box, stationary.box, heading, limit);
        };
        state.colliders.each({way, rides ? role::solid : role::solid_body, mover.filter}, shorten);
    }
    return limit;
}

}  // namespace bitstep::movement
