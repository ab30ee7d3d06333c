#include "world/edit.hpp"

#include <algorithm>

#include "bitstep/internal/wording.hpp"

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

Bulk bulk_in(const WorldState& state, Slot slot) {
    Bulk bulk = bulk_of_names(state.roster[slot].name, state.roster[slot].kind);
    for (std::uint32_t index = 0; index < state.space.collider_count(slot); ++index) {
        bulk = bulk + bulk_of(state.space.collider(slot, index));
    }
    return bulk;
}

/// Calls `replace`, which fails if the channels run out, unless `added` in place of `removed` is
/// too much. It returns whether all went well, and otherwise the world has faulted.
bool replace_within_limits(WorldState& state, const Bulk& removed, const Bulk& added,
                           const auto& replace) {
    const Bulk total = state.bulk - removed + added;
    if (Status fits = check_bulk(total); !fits) {
        state.fail(fits.error().message);
        return false;
    }
    if (!replace()) {
        state.fail(internal::over_limit(channels_max, "channels in use"));
        return false;
    }
    state.bulk = total;
    return true;
}

void write_makeup(WorldState& state, Slot slot, const Actor& actor) {
    const auto replace = [&] { return state.space.set_colliders(slot, actor.colliders); };
    if (!replace_within_limits(state, bulk_in(state, slot), bulk_of(actor), replace)) return;
    state.space.set_scale(slot, actor.scale);
    state.roster.set_names(slot, actor.name, actor.kind);
    if (actor.destroyed) destroy_actor(state, slot);
}

}  // namespace

void add_actor(WorldState& state, const Actor& actor) {
    if (state.roster.size() == actors_max) {
        return state.fail(internal::over_limit(actors_max, "actors"));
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

void write_collider(WorldState& state, Slot slot, std::uint32_t index, const Collider& collider) {
    const bool is_new = index == state.space.collider_count(slot);
    const Bulk old = is_new ? Bulk{} : bulk_of(state.space.collider(slot, index));
    const auto replace = [&] { return state.space.set_collider(slot, index, collider); };
    if (replace_within_limits(state, old, bulk_of(collider), replace)) {
        state.hashes.mark(slot, only(Part::makeup));
    }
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
    state.bulk = state.bulk - bulk_in(state, slot);
    write_planar(state, slot, {});
    state.space.remove(slot);
    state.roster.remove(slot);
    state.hashes.mark(slot, every_part);
}

}  // namespace bitstep
