#include "movement/convoy.hpp"

#include <algorithm>
#include <tuple>

namespace bitstep::movement {

namespace {

constexpr Pixels least_lookahead = 32;

// Who rides and who is blocked depends only on the signs of three differences between each mover
// and each thing that stood still: front to back, back to front, and centre to centre. This counts
// the further pixels through which all three keep the sign that they had before the last one.
Pixels pixels_alike(const Bounds& mover, const Bounds& still, Heading heading, Pixels limit) {
    for (const Pixels twice : {2 * (still.back(heading) - mover.front(heading)),
                               2 * (still.front(heading) - mover.back(heading)),
                               still.twice_centre(heading) - mover.twice_centre(heading)}) {
        if (twice >= -2) limit = std::clamp<Pixels>((twice - 1) / 2, 0, limit);
    }
    return limit;
}

}  // namespace

void Convoy::carry(Stage& stage, Slot lift, Heading heading, Pixels distance) {
    is_member_.resize(stage.things.size());
    // Looking ahead only a little further than the last leap keeps the search local.
    Pixels lookahead = least_lookahead;
    while (distance > 0) {
        gather_riders(stage, lift, heading);
        move_one_pixel(stage, heading);
        --distance;
        const Pixels leap = repeats(stage, heading, std::min(distance, lookahead));
        for (const Slot slot : members_) {
            stage.shift(slot, heading, leap);
            is_member_[slot] = false;
        }
        members_.clear();
        distance -= leap;
        lookahead = 4 * leap + least_lookahead;
    }
}

void Convoy::gather_riders(const Stage& stage, Slot lift, Heading heading) {
    members_.push_back(lift);
    is_member_[lift] = true;
    for (std::size_t next = 0; next < members_.size(); ++next) {
        const Placed& base = stage.colliders[members_[next]];

        const auto board = [&](Slot slot, const Placed& rider) {
            if (is_member_[slot] || rider.box.high[y_axis] != base.box.low[y_axis]) return;
            if (heading != upward && stage.things[slot].speed[y_axis] < 0) return;
            is_member_[slot] = true;
            members_.push_back(slot);
        };
        stage.colliders.each({base.box.row_above(), role::walker, base.filter}, board);
    }
    std::ranges::sort(members_.begin() + 1, members_.end(), {}, [&](Slot slot) {
        return std::tuple{-stage.colliders[slot].box.front(heading), stage.colliders[slot].id};
    });
}

void Convoy::move_one_pixel(Stage& stage, Heading heading) {
    stage.shift(members_.front(), heading, 1);
    for (const Slot rider : std::span{members_}.subspan(1)) {
        if (stage.room(rider, heading) > 0 && stage.gap(rider, heading, 1) > 0) {
            stage.shift(rider, heading, 1);
        } else {
            is_member_[rider] = false;
        }
    }
    std::erase_if(members_, [&](Slot slot) { return !is_member_[slot]; });
}

Pixels Convoy::repeats(const Stage& stage, Heading heading, Pixels limit) const {
    for (const Slot slot : members_) {
        if (limit == 0) break;
        const Placed& mover = stage.colliders[slot];
        const bool rides = mover.role == role::walker;
        if (rides) {
            limit = std::min(stage.tiles.gap(mover.box, heading, limit), stage.room(slot, heading));
        }
        // The margin takes in what is flush with the mover, or was before the last pixel.
        const Bounds way = mover.box.around_move(heading.times(limit)).grown(2);
        const auto shorten = [&](Slot other, const Placed& still) {
            if (!is_member_[other]) limit = pixels_alike(mover.box, still.box, heading, limit);
        };
        stage.colliders.each({way, rides ? role::solid : role::walker, mover.filter}, shorten);
    }
    return limit;
}

}  // namespace bitstep::movement
