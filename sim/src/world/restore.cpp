#include "world/restore.hpp"

#include <algorithm>
#include <set>

#include "state/ranges.hpp"
#include "world/check.hpp"
#include "world/create.hpp"
#include "world/edit.hpp"
#include "world/world_state.hpp"

namespace bitstep {
namespace {

void upgrade_var(WorldState& state, SavedVar& var) {
    const internal::LoadedGame* const loaded = internal::LoadedGame::of(*state.game);
    if (loaded == nullptr) return state.game->upgrade(var);
    if (state.is_faulted()) return;
    const Status upgraded = loaded->try_upgrade(var, state.context.fuel.used);
    if (!upgraded) state.fail(upgraded.error().message);
}

}  // namespace

void Upgrader::upgrade(WorldState& state, Globals& globals) {
    if (!needs_upgrade(*state.game)) return;
    upgrade(state, Scope::world, globals.vars);
    for (SeatState& seat : globals.seats) upgrade(state, Scope::seat, seat.vars);
    // A seat that has lost its last variable must have no record, like an unused seat.
    std::erase_if(globals.seats, [](const SeatState& seat) { return seat.is_unused(); });
    NameMap<ActorPatch> templates;
    for (auto [kind, patch] : globals.templates) {
        upgrade(state, Scope::actor, patch.vars);
        templates.set(std::move(kind), std::move(patch));
    }
    globals.templates = std::move(templates);
}

void Upgrader::upgrade(WorldState& state, Scope scope, Values& vars) {
    if (!needs_upgrade(*state.game)) return;
    Values upgraded;
    run_hooks(state, [&] {
        for (const Values::Entry& saved : vars) {
            SavedVar var{saved_version_, scope, saved.name, saved.value};
            // A template can name a variable without setting it.
            if (!var.value.empty()) upgrade_var(state, var);
            if (!var.value.empty()) upgraded.set(std::move(var.name), std::move(var.value));
        }
    });
    has_changed_any_ = has_changed_any_ || upgraded != vars;
    vars = std::move(upgraded);
}

namespace {

using internal::at;

Status require(bool holds, const char* otherwise) {
    if (holds) return {};
    return Error{otherwise};
}

// Short rows are refused, because padding them would let a small file allocate the largest map.
Status check_padded(const std::vector<Text>& rows) {
    const auto width_of = [](const Text& row) {
        return internal::to_glyphs(row.view()).value_or(U"").size();
    };
    const std::size_t width = rows.empty() ? 0 : width_of(rows.front());
    return internal::check_each(rows, [&](const Text& row) {
        return require(width_of(row) == width, "is not as wide as the first row");
    });
}

Status restore_seat(WorldState& state, const SeatState& seat) {
    const auto& declared = state.game->schema().seat_vars;
    Status status = at("vars", check_values(seat.vars, declared, Unsetting::refused));
    if (status) status = require(state.seats.first_from(seat.seat) == nullptr, "out of order");
    const bool needs_controller = seat.joined || seat.buttons != 0 || seat.axes != Axes{};
    if (status) status = require(seat.controlled || !needs_controller, "is not controlled");
    if (status) status = require(!seat.is_unused(), "holds nothing");
    if (status) state.seats.edit(seat.seat, [&seat](SeatState& record) { record = seat; });
    return status;
}

Status check_restored(const Actor& actor, const Game& game) {
    Status status = internal::check_range(actor);
    if (status) status = check_occupants(actor.occupants);
    if (status) {
        status = at("vars", check_values(actor.vars, game.schema().actor_vars, Unsetting::refused));
    }
    const bool is_trigger = actor.collider2d && actor.collider2d->is_trigger;
    if (status) status = require(is_trigger || actor.occupants.empty(), "is no trigger");
    if (!status) return status;
    return require(actor.position2d || !(actor.body || actor.collider2d), "has no 2D position");
}

Status restore_timers(WorldState& state, const std::vector<PendingTimer>& timers) {
    if (timers.size() > timers_max) return Error{internal::over_limit(timers_max, "timers")};
    const auto firing_order = [](const PendingTimer& timer) {
        return std::pair{timer.due, timer.serial};
    };
    if (!std::ranges::is_sorted(timers, {}, firing_order)) return Error{"out of order"};
    std::set<std::uint64_t> serials;
    return internal::check_each(timers, [&](const PendingTimer& timer) {
        const bool is_new =
            timer.serial < state.counters.next_timer && serials.insert(timer.serial).second;
        const bool has_owner = timer.actor == ActorId::none || state.actors.is_alive(timer.actor);
        Status status = require(is_new, "its serial is not its own");
        if (status) status = require(has_owner, "its actor is gone");
        if (status) status = require(timer.due > state.counters.time, "it is overdue");
        if (status) state.timers.add(timer);
        return status;
    });
}

Status check_overlaps(const WorldState& state, const std::vector<Pair>& overlaps) {
    const Pair* previous = nullptr;
    return internal::check_each(overlaps, [&](const Pair& pair) {
        const bool follows = previous == nullptr || report_order(*previous) < report_order(pair);
        previous = &pair;
        if (!follows || pair.a.actor >= pair.b.actor) return require(false, "out of order");
        return require(state.actors.find(pair.a.actor) != no_slot &&
                           state.actors.find(pair.b.actor) != no_slot,
                       "one of its actors is gone");
    });
}

}  // namespace

Status Restorer::begin(Globals& globals) {
    WorldState& state = state_of(world_);
    const auto& declared = state.game->schema().world_vars;
    const auto add_seat = [&state](const SeatState& seat) { return restore_seat(state, seat); };

    upgrader_.upgrade(state, globals);
    if (state.is_faulted()) return Error{state.fault.str()};
    Status status = internal::check_range(globals);
    if (status) status = at("time", require(globals.time <= globals.tick, "is past the tick"));
    if (status) status = at("vars", check_values(globals.vars, declared, Unsetting::refused));
    if (status) status = at("map", check_padded(globals.map));
    if (status) status = load_setup(state, static_cast<const Setup&>(globals), globals.map);
    if (status) status = at("seats", internal::check_each(globals.seats, add_seat));
    state.counters = static_cast<const WorldCounters&>(globals);
    state.match = static_cast<const MatchState&>(globals);
    return status;
}

Status Restorer::add(Actor& actor) {
    WorldState& state = state_of(world_);
    const bool is_next = actor.id > last_id_ && number(actor.id) < state.counters.next_id;
    last_id_ = actor.id;

    upgrader_.upgrade(state, Scope::actor, actor.vars);
    Status status = require(is_next, "its id is out of order");
    if (status) status = check_restored(actor, *state.game);
    if (status) add_actor(state, actor);
    if (state.is_faulted()) status = Error{state.fault.str()};
    if (status) return status;
    return Error{"actor " + std::to_string(number(actor.id)) + ": " + status.error().text()};
}

Result<World> Restorer::finish(const Globals& globals) {
    WorldState& state = state_of(world_);
    Status status = at("timers", restore_timers(state, globals.timers));
    if (status) status = at("overlaps", check_overlaps(state, globals.overlaps));
    if (!status) return status.error();
    state.overlaps.assign(globals.overlaps);
    return std::move(world_);
}

}  // namespace bitstep
