// The world's interface to 2D components and the tile map.
#include "state/ranges.hpp"
#include "world/edit.hpp"

namespace bitstep {
namespace {

Components2d components_of(const WorldState& state, ActorId id) {
    const Slot slot = state.actors.find(id);
    return slot == no_slot ? Components2d{} : state.space2d.get(slot);
}

template <class Component>
void set_component(WorldState& state, ActorId id, std::optional<Component> Components2d::* member,
                   const Component& value) {
    const Slot slot = state.actors.find(id);
    if (slot == no_slot) return;
    Components2d components = state.space2d.get(slot);
    if (!components.position2d) components.position2d = Point{};
    components.*member = internal::clamped(value);
    write_components2d(state, slot, components);
}

}  // namespace

std::optional<Point> World::position2d(ActorId id) const {
    return components_of(*state_, id).position2d;
}

std::optional<Body> World::body(ActorId id) const {
    return components_of(*state_, id).body;
}

std::optional<Collider2d> World::collider2d(ActorId id) const {
    return components_of(*state_, id).collider2d;
}

std::vector<ActorId> World::occupants(ActorId id) const {
    const Slot slot = state_->actors.find(id);
    if (slot == no_slot) return {};
    const std::span<const ActorId> ids = state_->space2d.occupants(slot);
    return {ids.begin(), ids.end()};
}

void World::set_position2d(ActorId id, const Point& position) {
    set_component(*state_, id, &Components2d::position2d, position);
}

void World::set_body(ActorId id, const Body& body) {
    set_component(*state_, id, &Components2d::body, body);
}

void World::set_collider2d(ActorId id, const Collider2d& collider) {
    set_component(*state_, id, &Components2d::collider2d, collider);
}

std::optional<Solids> World::solids() const {
    return state_->setup->solids;
}

std::int32_t World::map_width() const {
    return state_->space2d.map_width();
}

std::int32_t World::map_height() const {
    return state_->space2d.map_height();
}

std::vector<Text> World::map() const {
    return read_map(*state_);
}

std::optional<Glyph> World::cell(std::int32_t x, std::int32_t y) const {
    if (!bitstep::overlaps(Point{x, y}, Rect{0, 0, map_width(), map_height()})) return std::nullopt;
    return state_->space2d.cell(x, y);
}

void World::set_cell(std::int32_t x, std::int32_t y, Glyph glyph) {
    if (!internal::is_glyph(glyph)) return fail("set_cell: the glyph is not a Unicode character");
    if (cell(x, y).value_or(glyph) == glyph) return;
    state_->space2d.set_cell(x, y, glyph);
    state_->hashes.mark_row(y);
}

std::vector<ActorId> World::query_rect(const Rect& area, std::uint32_t layer,
                                       std::uint32_t mask) const {
    return state_->space2d.query_rect(area, layer, mask);
}

std::vector<Cell> World::query_cells(const Rect& area) const {
    return state_->space2d.query_cells(area);
}

}  // namespace bitstep
