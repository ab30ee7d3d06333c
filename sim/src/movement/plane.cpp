#include "movement/plane.hpp"

#include <algorithm>
#include <utility>

namespace bitstep {

namespace movement {
namespace {

bool is_trigger(const std::optional<Collider2d>& collider) {
    return collider && collider->is_trigger;
}

Roles role_of(const Thing& thing, const Collider2d& collider) {
    if (collider.is_trigger) return role::trigger;
    if (!thing.has_body) return role::fixture;
    return collider.one_way ? role::lift : role::walker;
}

Placed placement_of(const Thing& thing, const std::optional<Collider2d>& collider) {
    if (!thing.alive || !collider) return {};
    const Bounds local = Bounds::of({collider->offx, collider->offy, collider->w, collider->h});
    return {.box = local.shifted({thing.position[x_axis], thing.position[y_axis]}),
            .filter = LayerFilter::of(collider->layer, collider->mask),
            .id = thing.id,
            .role = role_of(thing, *collider),
            .one_way = collider->one_way};
}

Thing pack(ActorId id, bool alive, const Planar& planar) {
    const auto raw = [](Fixed value) { return static_cast<std::int32_t>(value.raw()); };
    const Point position = planar.position2d.value_or(Point{});
    const Body body = planar.body.value_or(Body{});
    return {.id = id,
            .position = {position.x, position.y},
            .speed = {raw(body.vx), raw(body.vy)},
            .remainder = {raw(body.rx), raw(body.ry)},
            .gravity = raw(body.gravity),
            .max_fall = raw(body.max_fall),
            .policy = body.policy,
            .on_ground = body.on_ground,
            .hit_wall = body.hit_wall,
            .hit_ceiling = body.hit_ceiling,
            .alive = alive,
            .has_position = planar.position2d.has_value(),
            .has_body = planar.body.has_value()};
}

Body body_of(const Thing& thing) {
    return {.vx = Fixed::from_raw(thing.speed[x_axis]),
            .vy = Fixed::from_raw(thing.speed[y_axis]),
            .gravity = Fixed::from_raw(thing.gravity),
            .max_fall = Fixed::from_raw(thing.max_fall),
            .rx = Fixed::from_raw(thing.remainder[x_axis]),
            .ry = Fixed::from_raw(thing.remainder[y_axis]),
            .policy = thing.policy,
            .on_ground = thing.on_ground,
            .hit_wall = thing.hit_wall,
            .hit_ceiling = thing.hit_ceiling};
}

}  // namespace
}  // namespace movement

Planar Plane::get(Slot slot) const {
    Planar planar;
    if (slot >= stage_.things.size()) return planar;
    const movement::Thing& thing = stage_.things[slot];
    if (thing.has_position) planar.position2d = {thing.position[0], thing.position[1]};
    if (thing.has_body) planar.body = movement::body_of(thing);
    planar.collider2d = stage_.things.collider(slot);
    return planar;
}

void Plane::set(Slot slot, ActorId id, bool alive, const Planar& planar) {
    if (slot >= stage_.things.size()) {
        if (!planar.position2d) return;
        stage_.things.resize(slot + 1);
        stage_.colliders.resize(slot + 1);
    }
    movement::Thing& thing = stage_.things[slot];
    std::optional<Collider2d>& collider = stage_.things.collider(slot);
    const movement::Thing old = std::exchange(thing, movement::pack(id, alive, planar));
    const bool same_actor = old.id == id;
    if (same_actor && old.alive == alive && old.has_body == thing.has_body &&
        old.position == thing.position && collider == planar.collider2d) {
        return;
    }
    collider = planar.collider2d;
    if (same_actor ? old.moves() != thing.moves() : old.moves() || thing.moves())
        roster_.note(slot);
    if (!same_actor || !movement::is_trigger(collider)) stage_.triggers.set_occupants(slot, {});
    stage_.triggers.unsettle(stage_.colliders, slot);
    stage_.colliders.place(slot, movement::placement_of(thing, collider));
}

std::span<const ActorId> Plane::occupants(Slot slot) const {
    return stage_.triggers.occupants(slot);
}

void Plane::set_occupants(Slot slot, std::span<const ActorId> ids) {
    if (slot >= stage_.things.size() || !movement::is_trigger(stage_.things.collider(slot))) return;
    if (std::ranges::equal(ids, occupants(slot))) return;
    stage_.triggers.unsettle(stage_.colliders, slot);
    stage_.triggers.set_occupants(slot, ids);
}

void Plane::set_map(std::span<const std::u32string> rows, const std::optional<Solids>& solids) {
    stage_.tiles = {rows, solids};
}

std::int32_t Plane::map_width() const {
    return stage_.tiles.width();
}

std::int32_t Plane::map_height() const {
    return stage_.tiles.height();
}

Glyph Plane::cell(std::int32_t x, std::int32_t y) const {
    return stage_.tiles.cell(x, y);
}

void Plane::set_cell(std::int32_t x, std::int32_t y, Glyph glyph) {
    stage_.tiles.set_cell(x, y, glyph);
}

std::span<const Slot> Plane::esys_move(std::uint32_t max_pairs) {
    stage_.things.begin_step();
    stage_.triggers.begin_step(stage_.colliders, max_pairs);
    if (has_too_many_pairs()) return {};
    stepper_.step(stage_, roster_.lines(stage_.things));
    stage_.triggers.end_step(stage_.colliders, stage_.things);
    return stage_.things.end_step();
}

std::vector<ActorId> Plane::query_rect(const Rect& area, std::uint32_t layer,
                                       std::uint32_t mask) const {
    if (area.w <= 0 || area.h <= 0) return {};
    std::vector<ActorId> ids;
    stage_.colliders.each(
        {movement::Bounds::of(area), movement::role::solid | movement::role::trigger,
         movement::LayerFilter::of(layer, mask)},
        [&](Slot, const movement::Placed& placed) { ids.push_back(placed.id); });
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

std::vector<Cell> Plane::query_cells(const Rect& area) const {
    if (area.w <= 0 || area.h <= 0) return {};
    return stage_.tiles.cells_in(movement::Bounds::of(area));
}

}  // namespace bitstep
