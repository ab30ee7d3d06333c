#include "world/world_state.hpp"

#include "bitstep/internal/utf8.hpp"

namespace bitstep {

void Scratch::start_report(Tick tick) {
    report.tick = tick;
    report.events.clear();
    report.spawned.clear();
    report.removed.clear();
    report.result.reset();
    removed_actors.clear();
    trigger_entries.clear();
    raised.clear();
    timers_before_clock.clear();
    commanded = {};
}

void WorldState::fail(const Text& cause) {
    if (!is_faulted()) fault = cause.empty() ? "the game faulted the world" : cause;
}

void read_outline(const WorldState& state, Slot slot, Parts parts, Actor& actor) {
    const ActorRecord& record = state.roster[slot];
    actor.id = record.id;
    if ((parts & only(Part::makeup)) != 0) {
        actor.name = record.name;
        actor.kind = record.kind;
        actor.destroyed = record.destroyed;
        actor.scale = state.space.scale(slot);
    }
    if ((parts & only(Part::pose)) != 0) {
        actor.position = state.space.position(slot);
        actor.rotation = state.space.rotation(slot);
    }
    if ((parts & only(Part::planar)) != 0) {
        const Planar planar = state.plane.get(slot);
        actor.position2d = planar.position2d;
        actor.body = planar.body;
        actor.collider2d = planar.collider2d;
    }
}

void read_colliders(const WorldState& state, Slot slot, std::vector<Collider>& colliders) {
    colliders.resize(state.space.collider_count(slot));
    std::uint32_t index = 0;
    for (Collider& collider : colliders) collider = state.space.collider(slot, index++);
}

void read_actor(const WorldState& state, Slot slot, Parts parts, Actor& actor) {
    read_outline(state, slot, parts, actor);
    if ((parts & only(Part::makeup)) != 0) read_colliders(state, slot, actor.colliders);
    if ((parts & only(Part::planar)) != 0) {
        const std::span<const ActorId> occupants = state.plane.occupants(slot);
        actor.occupants.assign(occupants.begin(), occupants.end());
    }
    if ((parts & only(Part::variables)) != 0) actor.vars = state.roster[slot].vars;
}

Text read_row(const WorldState& state, std::int32_t y) {
    std::u32string glyphs;
    for (std::int32_t x = 0; x < state.plane.map_width(); ++x) glyphs += state.plane.cell(x, y);
    return internal::to_utf8(glyphs);
}

std::vector<Text> read_map(const WorldState& state) {
    std::vector<Text> rows;
    rows.reserve(static_cast<std::size_t>(state.plane.map_height()));
    for (std::int32_t y = 0; y < state.plane.map_height(); ++y) rows.push_back(read_row(state, y));
    return rows;
}

Globals read_globals(const WorldState& state) {
    return {state.counters,  *state.setup,       state.match,          state.seats.all(),
            read_map(state), state.timers.all(), state.overlaps.open()};
}

}  // namespace bitstep
