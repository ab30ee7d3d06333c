#include "world/edit.hpp"

#include <algorithm>

#include "state/ranges.hpp"

namespace bitstep {
namespace {

void write_vars(WorldState& state, Slot slot, const Values& vars) {
    if (vars.empty() && state.roster[slot].vars.empty()) return;
    std::uint32_t var = 0;
    for (const Declaration& declared : state.game->schema().actor_vars) {
        const Value* const value = find_value(vars, declared.name);
        state.roster.set_var(slot, var++, value != nullptr ? *value : Value{});
    }
}

void write_makeup(WorldState& state, Slot slot, const Actor& actor) {
    if (!state.space.set_colliders(slot, actor.colliders)) return fail_on_channels(state);
    state.space.set_scale(slot, actor.scale);
    state.roster.set_names(slot, actor.name, actor.kind);
    if (actor.destroyed) destroy_actor(state, slot);
}

}  // namespace

void fail_on_channels(WorldState& state) {
    state.fail("more than the limit of " + std::to_string(channels_max) + " channels in use");
}

void add_actor(WorldState& state, const Actor& actor) {
    if (state.roster.size() == actors_max) {
        return state.fail("more than the limit of " + std::to_string(actors_max) + " actors");
    }
    const Slot slot = state.roster.add(actor.id);
    state.space.add(slot, actor.id, actor.position, actor.rotation, actor.scale);
    state.hashes.add_slot(slot);
    write_actor(state, slot, every_part, actor);
    state.counters.next_id = std::max(state.counters.next_id, std::uint64_t{number(actor.id)} + 1);
}

Result<ActorId> spawn_actor(WorldState& state, Actor actor) {
    const std::uint64_t next = state.counters.next_id;
    if (next > UINT32_MAX) return Error{"every actor id has been used"};
    if (actor.id == ActorId::none) actor.id = static_cast<ActorId>(next);
    if (number(actor.id) < next) {
        return Error{"ids are never reused, and the next free one is " + std::to_string(next),
                     "/id"};
    }
    add_actor(state, actor);
    if (state.scratch.phase != TickPhase::between_ticks)
        state.scratch.report.spawned.push_back(actor.id);
    return actor.id;
}

Parts parts_in(const ActorPatch& patch) {
    Parts parts = 0;
    for (const Part part : all_parts) {
        const auto note = [&](const internal::Field& /*field*/, const auto& given,
                              const auto& none) {
            // A command's id only says which actor it means.
            const bool is_id = static_cast<const void*>(&given) == &patch.id;
            if (!is_id && given != none) parts |= only(part);
        };
        visit_part(part, note, patch, internal::defaults<ActorPatch>());
    }
    return parts;
}

void write_actor(WorldState& state, Slot slot, Parts parts, const Actor& actor) {
    if (parts == 0) return;
    state.hashes.mark(slot, parts);
    if ((parts & only(Part::variables)) != 0) write_vars(state, slot, actor.vars);
    if ((parts & only(Part::pose)) != 0) state.space.set_pose(slot, actor.position, actor.rotation);
    if ((parts & only(Part::planar)) != 0) {
        write_planar(state, slot, {actor.position2d, actor.body, actor.collider2d});
        state.plane.set_occupants(slot, actor.occupants);
    }
    if ((parts & only(Part::makeup)) != 0) write_makeup(state, slot, actor);
}

void write_planar(WorldState& state, Slot slot, const Planar& planar) {
    const ActorRecord& record = state.roster[slot];
    state.plane.set(slot, record.id, !record.destroyed, planar);
    state.hashes.mark(slot, only(Part::planar));
}

void destroy_actor(WorldState& state, Slot slot) {
    const ActorRecord& record = state.roster[slot];
    if (record.destroyed) return;
    state.roster.mark_destroyed(slot);
    state.space.retire(slot);
    write_planar(state, slot, state.plane.get(slot));
    state.timers.cancel_all_of(record.id);
    state.doomed.push_back(record.id);
    state.hashes.mark(slot, only(Part::makeup));
}

void remove_actor(WorldState& state, Slot slot) {
    write_planar(state, slot, {});
    state.space.remove(slot);
    state.roster.remove(slot);
    state.hashes.mark(slot, every_part);
}

Status load_map(WorldState& state, std::span<const Text> rows) {
    std::vector<std::u32string> glyphs;
    std::size_t width = 0;
    const auto too_large = [&] {
        const auto side = static_cast<std::size_t>(map_side_max);
        return rows.size() > side || width > side ||
               std::cmp_greater(std::uint64_t{width} * rows.size(), map_cells_max);
    };
    for (std::size_t y = 0; y < rows.size() && !too_large(); ++y) {
        std::optional<std::u32string> row = internal::to_glyphs(rows[y].view());
        if (!row) return internal::at(y, Error{"expected UTF-8 text with no null character"});
        width = std::max(width, row->size());
        glyphs.push_back(std::move(*row));
    }
    if (too_large()) {
        return Error{"larger than the limit of " + std::to_string(map_side_max) +
                     " cells a side and " + std::to_string(map_cells_max) + " in all"};
    }
    for (std::u32string& row : glyphs) row.resize(width, empty_glyph);
    state.plane.set_map(glyphs, state.setup->solids);
    return {};
}

}  // namespace bitstep
