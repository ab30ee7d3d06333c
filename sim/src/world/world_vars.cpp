// The world's interface to a game's variables.
#include "state/patch.hpp"
#include "world/check.hpp"
#include "world/edit.hpp"
#include "world/world_state.hpp"

namespace bitstep {
namespace {

const Declaration& declaration_of(const Game& game, Scope scope, detail::VarKey key) {
    const Schema& schema = game.schema();
    const std::vector<Declaration>& declared = scope == Scope::actor  ? schema.actor_vars
                                               : scope == Scope::seat ? schema.seat_vars
                                                                      : schema.world_vars;
    return declared[GameAccess::index_of(game, key)];
}

}  // namespace

[[gnu::flatten]] const Value* World::read(Scope scope, std::uint32_t owner,
                                          detail::VarKey key) const {
    const WorldState& state = *state_;
    const Text& name = declaration_of(*state.game, scope, key).name;
    if (scope == Scope::world) return find_value(state.match.vars, name);
    if (scope == Scope::seat) return find_value(state.seats[owner].vars, name);
    const Slot slot = state.actors.find(ActorId{owner});
    return slot == no_slot ? nullptr : find_value(state.actors[slot].vars, name);
}

void World::write(Scope scope, std::uint32_t owner, detail::VarKey key, Value value) {
    WorldState& state = *state_;
    const Declaration& declared = declaration_of(*state.game, scope, key);
    // The handle's type guarantees everything except an enum's range.
    if (declared.type.kind == ValueKind::enumeration && !value.empty()) {
        if (Status fits = check_value(value, declared.type); !fits) {
            return fail("the variable " + declared.name.str() + ": " + fits.error().text());
        }
    }

    if (scope == Scope::actor) {
        const Slot slot = state.actors.find(ActorId{owner});
        if (slot == no_slot) return;
        if (counts_toward_usage(declared.type))
            return write_counted_var(state, slot, key.index, std::move(value));
        write_var(state, slot, key.index, std::move(value));
    } else if (scope == Scope::world) {
        store_value(state.match.vars, declared.name, std::move(value));
        state.hashes.mark_match();
    } else if (owner < seats_max) {
        state.seats.edit(owner, [&](SeatState& seat) {
            store_value(seat.vars, declared.name, std::move(value));
        });
    }
}

void World::visit_holders(detail::VarKey key, const std::function<void(ActorId)>& visit) const {
    const std::uint32_t index = GameAccess::index_of(game(), key);
    ActorTable& actors = state_->actors;
    for_each_id(*state_, actors.holders(index), [&](ActorId id) {
        if (actors.is_holder(id, index)) visit(id);
    });
}

Values World::vars() const {
    return state_->match.vars;
}

Values World::seat_vars(Seat seat) const {
    return state_->seats[seat].vars;
}

}  // namespace bitstep
