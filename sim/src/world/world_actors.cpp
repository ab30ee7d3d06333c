// The world's interface to whole actors.
#include "state/patch.hpp"
#include "state/ranges.hpp"
#include "world/check.hpp"
#include "world/edit.hpp"

namespace bitstep {
namespace {

/// Clamps the values from game code, where input would get an error. It fails only for values that
/// cannot be clamped.
Status make_writable(Actor& actor, const Game& game) {
    const ActorId id = actor.id;
    internal::clamp_range(actor);
    actor.id = id;
    if (Status occupants = check_occupants(actor.occupants); !occupants) return occupants;
    return internal::at("vars",
                        check_values(actor.vars, game.schema().actor_vars, Unsetting::refused));
}

}  // namespace

const ActorPatch* World::template_of(const Text& kind) const {
    return state_->setup->templates.find(kind.view());
}

ActorId World::spawn(const ActorPatch& actor) {
    Actor whole = instantiate(actor, state_->setup->templates);
    const Status writable = make_writable(whole, game());
    const Result<ActorId> id = writable ? spawn_actor(*state_, std::move(whole)) : writable.error();
    if (id) return *id;
    fail("spawn: " + id.error().text());
    return ActorId::none;
}

void World::change(ActorId id, const ActorPatch& patch) {
    const Slot slot = state_->actors.find(id);
    if (slot == no_slot) return;
    Actor changed = read_patched(*state_, slot, patch);
    if (Status writable = make_writable(changed, game()); !writable) {
        return fail("change: " + writable.error().text());
    }
    write_patched(*state_, slot, patch, changed);
}

void World::destroy(ActorId id) {
    const Slot slot = state_->actors.find(id);
    if (slot != no_slot) destroy_actor(*state_, slot);
}

bool World::exists(ActorId id) const {
    return state_->actors.find(id) != no_slot;
}

bool World::alive(ActorId id) const {
    return state_->actors.is_alive(id);
}

std::size_t World::actor_count() const {
    return state_->actors.size();
}

std::vector<ActorId> World::actors() const {
    const std::span<const ActorId> ids = state_->actors.ids();
    return {ids.begin(), ids.end()};
}

ActorId World::find(const Text& name) const {
    ActorTable& actors = state_->actors;
    for (const ActorId id : actors.ids()) {
        const ActorRecord& record = actors[actors.find(id)];
        if (!record.destroyed && record.name == name) return id;
    }
    return ActorId::none;
}

std::optional<Actor> World::actor(ActorId id) const {
    const Slot slot = state_->actors.find(id);
    if (slot == no_slot) return std::nullopt;
    Actor whole;
    read_actor(*state_, slot, every_group, whole);
    return whole;
}

Text World::name(ActorId id) const {
    const Slot slot = state_->actors.find(id);
    return slot == no_slot ? Text{} : state_->actors[slot].name;
}

Text World::kind(ActorId id) const {
    const Slot slot = state_->actors.find(id);
    return slot == no_slot ? Text{} : state_->actors[slot].kind;
}

}  // namespace bitstep
