#include "movement/stepper.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "bitstep/limits.hpp"
#include "cpu.hpp"
#include "prefetch.hpp"

namespace bitstep::movement {

namespace {

// Up to this many pixels, one search of the rectangle around a whole move serves both axes.
constexpr Pixels short_move_max = 32;

// With more bodies than this, waiting for memory takes longer than moving them.
constexpr std::size_t cached_bodies_max = 16'384;
constexpr std::size_t prefetch_lead = 5;

// The vertical speed after gravity.
std::int32_t fallen(const Thing& thing) {
    const std::int64_t fastest = thing.max_fall > 0 ? thing.max_fall : INT32_MAX;
    const std::int64_t sum = std::int64_t{thing.speed[y_axis]} + thing.gravity;
    const auto capped =
        static_cast<std::int32_t>(std::clamp<std::int64_t>(sum, -INT32_MAX, fastest));
    return thing.policy == Policy::platformer ? capped : thing.speed[y_axis];
}

// The move that a body would make if nothing were in its way.
struct Stride {
    std::array<std::int32_t, 2> speed;
    Offset pixels;
    std::array<std::int32_t, 2> remainder;

    explicit Stride(const Thing& thing) : speed{thing.speed[x_axis], fallen(thing)} {
        const std::int64_t x = std::int64_t{thing.remainder[x_axis]} + speed[x_axis];
        const std::int64_t y = std::int64_t{thing.remainder[y_axis]} + speed[y_axis];
        pixels = {x / Fixed::raw_one, y / Fixed::raw_one};
        remainder = {static_cast<std::int32_t>(x % Fixed::raw_one),
                     static_cast<std::int32_t>(y % Fixed::raw_one)};
    }

    [[nodiscard]] bool is_short_from(const Thing& thing) const {
        const auto within = [](Pixels value, Pixels bound) {
            return -bound <= value && value <= bound;
        };
        return within(pixels[x_axis], short_move_max) && within(pixels[y_axis], short_move_max) &&
               within(thing.position[x_axis], pixel_max - short_move_max) &&
               within(thing.position[y_axis], pixel_max - short_move_max);
    }
};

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

// What a walker's search reads first, and then what that leads to.

[[gnu::always_inline]] inline void prefetch_surroundings(const Stage& stage, Slot slot) {
    if (stage.colliders[slot].role != role::walker) return;
    for (const void* line : stage.colliders.memory_near(slot)) __builtin_prefetch(line);
    __builtin_prefetch(stage.tiles.memory_near(stage.colliders[slot].box));
}

[[gnu::always_inline]] inline void prefetch_neighbours(const Stage& stage, Slot slot) {
    if (stage.colliders[slot].role != role::walker) return;
    for (const void* line : stage.colliders.memory_of_neighbours(slot)) __builtin_prefetch(line);
}

}  // namespace

void Stepper::step(Stage& stage, std::span<const Roster::Line> bodies) {
    if (stage.colliders.has(role::lift)) {
        for (const Roster::Line& body : bodies) {
            if (stage.colliders[body.slot].role == role::lift) move_anywhere(stage, body.slot);
        }
    }
    run_kernel([&] { move_all_but_lifts(stage, bodies); });
    for (const Slot slot : grounds_due_) {
        Thing& thing = stage.things[slot];
        set_ground(stage, slot, thing.speed[y_axis] >= 0 && stage.gap(slot, downward, 1) == 0);
        thing.ground_due = false;
    }
    grounds_due_.clear();
}

void Stepper::move_all_but_lifts(Stage& stage, std::span<const Roster::Line> bodies) {
    const bool outgrows_cache = bodies.size() > cached_bodies_max;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (outgrows_cache && i + 2 * prefetch_lead < bodies.size()) {
            prefetch_surroundings(stage, bodies[i + 2 * prefetch_lead].slot);
            prefetch_neighbours(stage, bodies[i + prefetch_lead].slot);
        }
        const Roster::Line& body = bodies[i];
        prefetch_ahead(body);
        prefetch_ahead(stage.colliders[body.slot]);
        prefetch_ahead(stage.things[body.slot]);
        const Roles roles = stage.colliders[body.slot].role;
        if (roles == role::walker) {
            move_walker(stage, body.slot);
        } else if (roles != role::lift) {
            move_anywhere(stage, body.slot);
        }
    }
}

// Most walkers move a few pixels with little or nothing near them. This finds out what is near, and
// takes the cheapest way that gives the result of `move_anywhere`.
void Stepper::move_walker(Stage& stage, Slot slot) {
    const Stride stride{stage.things[slot]};
    if (!stride.is_short_from(stage.things[slot])) {
        move_anywhere(stage, slot);
        return;
    }
    const Placed& walker = stage.colliders[slot];
    // The margin takes in whatever the walker could end up flush with.
    const Bounds reach = walker.box.around_move(stride.pixels).grown(1);
    const bool near_cells = !stage.tiles.is_surely_open(reach);
    if (near_cells) {
        for (const void* line : stage.tiles.memory_for_gaps(reach)) __builtin_prefetch(line);
    }
    bool near_trigger_edge = false;
    neighbours_.clear();
    stage.colliders.each({reach, role::solid | role::trigger, walker.filter, slot},
                         [&](Slot other, const Placed& placed) {
                             if (placed.role != role::trigger) {
                                 neighbours_.push_back(other);
                             } else if (!placed.box.contains(reach)) {
                                 near_trigger_edge = true;
                             }
                         });
    if (near_cells || near_trigger_edge || !neighbours_.empty()) {
        move_among_neighbours(stage, slot, near_cells);
    } else {
        move_freely(stage, slot, stride);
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
    Stride stride{thing};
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
