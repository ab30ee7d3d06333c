#include "movement/stepper.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "bitstep/limits.hpp"
#include "cpu.hpp"
#include "movement/stride.hpp"
#include "prefetch.hpp"

namespace bitstep::movement {

namespace {

// Up to this many pixels, one search of the rectangle around a whole move serves both axes.
constexpr Pixels short_move_max = 32;

// Enough bodies to wait for their memory together, and few enough for it to stay in the cache.
constexpr std::size_t batch_size = 32;

bool is_short(const Stride& stride, const Thing& thing) {
    const auto within = [](Pixels value, Pixels bound) {
        return -bound <= value && value <= bound;
    };
    return within(stride.pixels[x_axis], short_move_max) &&
           within(stride.pixels[y_axis], short_move_max) &&
           within(thing.position[x_axis], pixel_max - short_move_max) &&
           within(thing.position[y_axis], pixel_max - short_move_max);
}

void set_ground(Stage& stage, Slot slot, bool supported) {
    Thing& thing = stage.things[slot];
    const bool on_ground = supported && thing.speed[y_axis] >= 0;
    if (on_ground == thing.on_ground) return;
    thing.on_ground = on_ground;
    stage.things.mark_changed(slot);
}

void move_freely(Stage& stage, Slot slot, const Stride& stride) {
    Thing& thing = stage.things[slot];
    if ((stride.speed[x_axis] | stride.speed[y_axis] | thing.speed[y_axis]) != 0 ||
        thing.on_ground || thing.hit_wall || thing.hit_ceiling) {
        stage.things.mark_changed(slot);
    }
    thing.speed = stride.speed;
    thing.remainder = stride.remainder;
    thing.on_ground = thing.hit_wall = thing.hit_ceiling = false;
    thing.position[x_axis] += static_cast<std::int32_t>(stride.pixels[x_axis]);
    thing.position[y_axis] += static_cast<std::int32_t>(stride.pixels[y_axis]);
    stage.colliders.shift(slot, stride.pixels);
}

}  // namespace

// What is known of a walker's short move before its turn. Once the lifts have moved, no other
// body's move changes it.
struct Stepper::Plan {
    Slot slot = no_slot;
    Stride stride;
    /// The move, with a margin that takes in whatever the walker could end up flush with.
    Bounds reach;
    bool near_cells = false;
};

void Stepper::step(Stage& stage, std::span<const Roster::Line> bodies) {
    if (stage.colliders.has(role::lift)) {
        for (const Roster::Line& body : bodies) {
            if (stage.colliders[body.slot].role == role::lift) move_anywhere(stage, body.slot);
        }
    }
    std::array<Plan, batch_size> plans;
    run_kernel([&] {
        for (std::size_t first = 0; first < bodies.size(); first += batch_size) {
            const std::size_t count = std::min(batch_size, bodies.size() - first);
            move_batch(stage, bodies.subspan(first, count), plans);
        }
    });
    for (const Slot slot : grounds_due_) {
        Thing& thing = stage.things[slot];
        set_ground(stage, slot, thing.speed[y_axis] >= 0 && stage.gap(slot, downward, 1) == 0);
        thing.ground_due = false;
    }
    grounds_due_.clear();
}

// In a large world, waiting for memory would take longer than moving. So each of three passes
// starts to load what the next will read.
void Stepper::move_batch(Stage& stage, std::span<const Roster::Line> bodies,
                         std::span<Plan> plans) {
    std::size_t planned = 0;
    for (const Roster::Line& body : bodies) {
        const Placed& placed = stage.colliders[body.slot];
        const Thing& thing = stage.things[body.slot];
        prefetch_ahead(body);
        prefetch_ahead(placed);
        prefetch_ahead(thing);
        // Field by field: a copy of a whole would have to wait for its parts to be stored.
        Plan& plan = plans[planned];
        plan.stride = Stride::of(thing);
        if (placed.role != role::walker) continue;
        if (!is_short(plan.stride, thing)) {
            prefetch_all(stage.tiles.memory_for_gaps(placed.box));
            stage.colliders.prefetch_buckets(body.slot, placed.box);
            continue;
        }
        plan.slot = body.slot;
        plan.reach = placed.box.around_move(plan.stride.pixels).grown(1);
        ++planned;
        stage.colliders.prefetch_buckets(body.slot, plan.reach);
        prefetch_all(stage.tiles.memory_near(plan.reach));
    }
    for (Plan& plan : plans.first(planned)) {
        stage.colliders.prefetch_chains(plan.slot, plan.reach);
        plan.near_cells = !stage.tiles.is_surely_open(plan.reach);
        if (plan.near_cells) prefetch_all(stage.tiles.memory_for_gaps(plan.reach));
    }
    std::size_t next = 0;
    for (const Roster::Line& body : bodies) {
        if (next < planned && plans[next].slot == body.slot) {
            move_nearby(stage, plans[next++]);
        } else if (stage.colliders[body.slot].role != role::lift) {
            move_anywhere(stage, body.slot);
        }
    }
}

// Most walkers move a few pixels with little or nothing near them. This finds out what is near, and
// takes the cheapest way that gives the result of `move_anywhere`.
void Stepper::move_nearby(Stage& stage, const Plan& plan) {
    const Placed& walker = stage.colliders[plan.slot];
    bool near_trigger_edge = false;
    neighbours_.clear();
    stage.colliders.each({plan.reach, role::solid | role::trigger, walker.filter, plan.slot},
                         [&](Slot other, const Placed& placed) {
                             if (placed.role != role::trigger) {
                                 neighbours_.push_back(other);
                             } else if (!placed.box.contains(plan.reach)) {
                                 near_trigger_edge = true;
                             }
                         });
    if (plan.near_cells || near_trigger_edge || !neighbours_.empty()) {
        move_among_neighbours(stage, plan.slot, plan.near_cells);
    } else {
        move_freely(stage, plan.slot, plan.stride);
    }
}

void Stepper::move_among_neighbours(Stage& stage, Slot slot, bool near_cells) {
    const Bounds& box = stage.colliders[slot].box;
    const auto gap_of = [&](Heading heading, Pixels limit) {
        if (near_cells) limit = stage.tiles.gap(box, heading, limit);
        for (const Slot other : neighbours_) {
            limit = gap_to(stage.colliders[other], box, heading, limit);
        }
        return limit;
    };
    move_by_rule(stage, slot, gap_of);
    if (neighbours_.empty()) {
        set_ground(stage, slot, stage.things[slot].speed[y_axis] >= 0 && gap_of(downward, 1) == 0);
        return;
    }
    look_for_ground_later(stage, slot);
    for (const Slot other : neighbours_) {
        if (stage.colliders[other].role == role::walker) look_for_ground_later(stage, other);
    }
}

void Stepper::move_anywhere(Stage& stage, Slot slot) {
    move_by_rule(stage, slot,
                 [&](Heading heading, Pixels limit) { return stage.gap(slot, heading, limit); });
    look_for_ground_later(stage, slot);
    const Placed& mover = stage.colliders[slot];
    if (mover.role != role::walker) return;
    // It may have arrived under a walker that found nothing near.
    stage.colliders.each({mover.box.row_above(), role::walker, mover.filter},
                         [&](Slot other, const Placed&) { look_for_ground_later(stage, other); });
}

template <class Gap>
void Stepper::move_by_rule(Stage& stage, Slot slot, const Gap& gap_of) {
    Thing& thing = stage.things[slot];
    Stride stride = Stride::of(thing);
    const auto stopped_along = [&](std::size_t axis) {
        if (stride.speed[axis] == 0) return false;
        const Heading heading{axis, stride.speed[axis] > 0 ? 1 : -1};
        const Pixels wanted = std::abs(stride.pixels[axis]);
        const Pixels gap = gap_of(heading, wanted + 1);
        const Pixels distance = std::min({wanted, gap, stage.room(slot, heading)});
        if (stage.colliders[slot].role == role::lift) {
            convoy_.carry(stage, slot, heading, distance);
        } else {
            stage.shift(slot, heading, distance);
        }
        if (gap <= wanted) stride.speed[axis] = stride.remainder[axis] = 0;
        return gap <= wanted;
    };
    const bool rising = stride.speed[y_axis] < 0;
    const bool hit_wall = stopped_along(x_axis);
    const bool hit_ceiling = stopped_along(y_axis) && rising;

    const auto after = std::tie(stride.speed, stride.remainder, hit_wall, hit_ceiling);
    auto state = std::tie(thing.speed, thing.remainder, thing.hit_wall, thing.hit_ceiling);
    if (!thing.changed && state != after) stage.things.mark_changed(slot);
    state = after;
}

void Stepper::look_for_ground_later(Stage& stage, Slot slot) {
    if (!std::exchange(stage.things[slot].ground_due, true)) grounds_due_.push_back(slot);
}

}  // namespace bitstep::movement
