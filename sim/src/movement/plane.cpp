#include "movement/plane.hpp"

#include <algorithm>

namespace bitstep {

namespace movement {
namespace {

bool holds_trigger(const Planar& parts) {
    return parts.collider2d && parts.collider2d->is_trigger;
}

Roles role_of(const Planar& parts) {
    if (parts.collider2d->is_trigger) return role::trigger;
    if (!parts.body) return role::fixture;
    return parts.collider2d->one_way ? role::lift : role::walker;
}

Placed placement_of(const Thing& thing) {
    if (!thing.alive || !thing.parts.collider2d) return {};
    const Collider2d& collider = *thing.parts.collider2d;
    const Pixels x = Pixels{thing.parts.position2d->x} + collider.offx;
    const Pixels y = Pixels{thing.parts.position2d->y} + collider.offy;
    return {.box = {{x, y}, {x + collider.w, y + collider.h}},
            .filter = LayerFilter::of(collider.layer, collider.mask),
            .id = thing.id,
            .role = role_of(thing.parts),
            .one_way = collider.one_way};
}

}  // namespace
}  // namespace movement

Planar Plane::get(Slot slot) const {
    return slot < stage_.things.size() ? stage_.things[slot].parts : Planar{};
}

void Plane::set(Slot slot, ActorId id, bool alive, const Planar& planar) {
    if (slot >= stage_.things.size()) {
        if (!planar.position2d) return;
        stage_.things.resize(slot + 1);
        stage_.colliders.resize(slot + 1);
    }
    movement::Thing& thing = stage_.things[slot];
    const bool same_actor = thing.id == id;
    const bool moved = thing.moves();
    const bool same_place = same_actor && thing.alive == alive &&
                            thing.parts.body.has_value() == planar.body.has_value() &&
                            thing.parts.position2d == planar.position2d &&
                            thing.parts.collider2d == planar.collider2d;
    thing = {.id = id, .alive = alive, .parts = planar};
    if (same_place) return;

    if (same_actor ? moved != thing.moves() : moved || thing.moves()) roster_.note(slot);
    if (!same_actor || !movement::holds_trigger(planar)) stage_.triggers.set_occupants(slot, {});
    stage_.triggers.unsettle(stage_.colliders, slot);
    stage_.colliders.place(slot, movement::placement_of(thing));
}

std::span<const ActorId> Plane::occupants(Slot slot) const {
    return stage_.triggers.occupants(slot);
}

void Plane::set_occupants(Slot slot, std::span<const ActorId> ids) {
    if (!movement::holds_trigger(get(slot)) || std::ranges::equal(ids, occupants(slot))) return;
    stage_.triggers.unsettle(stage_.colliders, slot);
    stage_.triggers.set_occupants(slot, ids);
}

void Plane::set_map(std::span<const std::u32string> rows, const std::optional<Solids>& solids) {
    stage_.tiles = {rows, solids};
}

const std::optional<Solids>& Plane::solids() const {
    return stage_.tiles.solids();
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

std::vector<ActorId> Plane::query_rect(const Rect& area, std::uint32_t layer,
                                       std::uint32_t mask) const {
    if (area.w <= 0 || area.h <= 0) return {};
    std::vector<ActorId> ids;
    stage_.colliders.each(movement::Bounds::of(area),
                          movement::role::solid | movement::role::trigger,
                          movement::LayerFilter::of(layer, mask),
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
