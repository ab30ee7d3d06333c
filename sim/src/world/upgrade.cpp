#include "world/upgrade.hpp"

#include "world/guard.hpp"

namespace bitstep {

void Upgrader::upgrade(WorldState& state, Globals& globals) {
    if (!is_due(*state.game)) return;
    upgrade(state, Scope::world, globals.vars);
    for (SeatState& seat : globals.seats) upgrade(state, Scope::seat, seat.vars);
    // A seat whose last variable was dropped is like one that was never used.
    std::erase_if(globals.seats, [](const SeatState& seat) { return seat.is_unused(); });
    NameMap<ActorPatch> templates;
    for (auto [kind, patch] : globals.templates) {
        upgrade(state, Scope::actor, patch.vars);
        templates.set(std::move(kind), std::move(patch));
    }
    globals.templates = std::move(templates);
}

void Upgrader::upgrade(WorldState& state, Scope scope, Values& vars) {
    if (!is_due(*state.game)) return;
    Values upgraded;
    run_hooks(state, [&] {
        for (const Values::Entry& saved : vars) {
            SavedVar var{saved_version_, scope, saved.name, saved.value};
            // A template can name a variable without setting it.
            if (!var.value.empty()) state.game->upgrade(var);
            if (!var.value.empty()) upgraded.set(std::move(var.name), std::move(var.value));
        }
    });
    has_changed_any_ = has_changed_any_ || upgraded != vars;
    vars = std::move(upgraded);
}

}  // namespace bitstep
