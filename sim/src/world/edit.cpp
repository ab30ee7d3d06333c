#include "world/edit.hpp"

#include <algorithm>

#include "bitstep/internal/wording.hpp"
#include "state/patch.hpp"

namespace bitstep {
namespace {

/// What a write covers. Of the fields that can be long, it touches only those that it changes.
struct Extent {
    Parts parts;
    bool has_colliders;
    bool has_occupants;
    /// An empty value unsets its variable.
    const Values& vars;
};

/// The parts of an actor that a patch has any field of.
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

Bulk bulk_of_colliders(const WorldState& state, Slot slot) {
    Bulk bulk;
    for (std::uint32_t index = 0; index < state.space.collider_count(slot); ++index) {
        bulk = bulk + bulk_of(state.space.collider(slot, index));
    }
    return bulk;
}

Bulk bulk_of_var(const WorldState& state, Slot slot, const Text& name) {
    const Value* const value = find_value(state.roster[slot].vars, name);
    return value != nullptr ? bulk_of(*value) : Bulk{};
}

void note_channel(WorldState& state, const Collider& collider) {
    state.longest_channel = std::max(state.longest_channel, collider.channel.view().size());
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

void write_vars(WorldState& state, Slot slot, const Values& changes) {
    if (changes.empty()) return;
    Bulk old;
    for (const Values::Entry& change : changes) old = old + bulk_of_var(state, slot, change.name);
    replace_within_limits(state, old, bulk_of(changes), [&] {
        const std::vector<Declaration>& declared = state.game->schema().actor_vars;
        for (std::uint32_t var = 0; var < declared.size(); ++var) {
            const Value* const value = find_value(changes, declared[var].name);
            if (value != nullptr) state.roster.set_var(slot, var, *value);
        }
        return true;
    });
}

void write_makeup(WorldState& state, Slot slot, const Actor& actor, bool has_colliders) {
    Bulk old = bulk_of_names(state.roster[slot].name, state.roster[slot].kind);
    Bulk added = bulk_of_names(actor.name, actor.kind);
    if (has_colliders) {
        old = old + bulk_of_colliders(state, slot);
        added = added + bulk_of(actor.colliders);
        for (const Collider& collider : actor.colliders) note_channel(state, collider);
    }
    const auto replace = [&] {
        return !has_colliders || state.space.set_colliders(slot, actor.colliders);
    };
    if (!replace_within_limits(state, old, added, replace)) return;
    state.space.set_scale(slot, actor.scale);
    state.roster.set_names(slot, actor.name, actor.kind);
    if (actor.destroyed) destroy_actor(state, slot);
}

void write_actor(WorldState& state, Slot slot, const Actor& actor, const Extent& extent) {
    if (extent.parts == 0) return;
    const auto covers = [&extent](Part part) { return (extent.parts & only(part)) != 0; };
    state.hashes.mark(slot, extent.parts);
    write_vars(state, slot, extent.vars);
    if (covers(Part::pose)) state.space.set_pose(slot, actor.position, actor.rotation);
    if (covers(Part::planar)) {
        write_planar(state, slot, {actor.position2d, actor.body, actor.collider2d});
    }
    if (extent.has_occupants) state.plane.set_occupants(slot, actor.occupants);
    if (covers(Part::makeup)) write_makeup(state, slot, actor, extent.has_colliders);
}

}  // namespace

void add_actor(WorldState& state, const Actor& actor) {
    if (state.roster.size() == actors_max) {
        return state.fail(internal::over_limit(actors_max, "actors"));
    }
    const Slot slot = state.roster.add(actor.id);
    state.space.add(slot, actor.id, actor.position, actor.rotation, actor.scale);
    state.hashes.add_slot(slot);
    write_actor(state, slot, actor, {every_part, true, true, actor.vars});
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

Actor read_patched(const WorldState& state, Slot slot, const ActorPatch& patch) {
    Actor actor;
    read_outline(state, slot, parts_in(patch), actor);
    apply_patch(actor, patch);
    return actor;
}

void write_patched(WorldState& state, Slot slot, const ActorPatch& patch, const Actor& patched) {
    write_actor(
        state, slot, patched,
        {parts_in(patch), patch.colliders.has_value(), patch.occupants.has_value(), patch.vars});
}

void write_bulky_var(WorldState& state, Slot slot, std::uint32_t var, Value value) {
    const Bulk old = bulk_of_var(state, slot, state.game->schema().actor_vars[var].name);
    replace_within_limits(state, old, bulk_of(value), [&] {
        write_var(state, slot, var, std::move(value));
        return true;
    });
}

void write_collider(WorldState& state, Slot slot, std::uint32_t index, const Collider& collider) {
    const bool is_new = index == state.space.collider_count(slot);
    const Bulk old = is_new ? Bulk{} : bulk_of(state.space.collider(slot, index));
    note_channel(state, collider);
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
    const ActorRecord& record = state.roster[slot];
    state.bulk = state.bulk - bulk_of_names(record.name, record.kind) -
                 bulk_of_colliders(state, slot) - bulk_of(record.vars);
    write_planar(state, slot, {});
    state.space.remove(slot);
    state.roster.remove(slot);
    state.hashes.mark(slot, every_part);
}

}  // namespace bitstep
