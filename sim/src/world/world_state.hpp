#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "bitstep/world/world.hpp"
#include "collision/space.hpp"
#include "movement/plane.hpp"
#include "world/bulk.hpp"
#include "world/hash_cache.hpp"
#include "world/overlaps.hpp"
#include "world/roster.hpp"
#include "world/seats.hpp"
#include "world/timers.hpp"

namespace bitstep {

enum class TickPhase : std::uint8_t {
    between_ticks,
    /// Commands, joins, leaves and controllers: `time` has not yet counted this tick.
    before_clock,
    after_clock,
};

struct RemovedActor {
    ActorId id = ActorId::none;
    Text name;
    Text kind;
};

/// What a tick needs only while it runs, kept for its memory. None of it goes into a copy.
struct Scratch {
    Scratch() = default;
    Scratch(const Scratch& /*other*/) {}
    Scratch& operator=(const Scratch& other) {
        if (this != &other) start_report(0);
        return *this;
    }
    ~Scratch() = default;

    void start_report(Tick tick);

    TickPhase phase = TickPhase::between_ticks;
    Report report;
    /// What the tick did that its report does not say, for `select` and `find_contacts`.
    std::vector<RemovedActor> removed_actors;
    std::vector<movement::TriggerEntry> trigger_entries;
    /// Kept apart from the report's events, which handlers hold references to.
    std::vector<GameEvent> raised;
    std::vector<PendingTimer> timers_before_clock;
    /// Of the actors that this tick's commands have spawned or scaled, or tried to.
    Bulk commanded;
    /// A stack of the id lists that are being walked, which hooks may change meanwhile.
    std::vector<ActorId> walked;
    Digester digester;
    Actor actor;
};

/// The inside of a `World`.
struct WorldState {
    WorldState(const Game& its_game, std::uint32_t its_rules)
        : game(&its_game), rules(its_rules), roster(its_game) {}

    [[nodiscard]] bool is_faulted() const { return !fault.empty(); }
    void fail(const Text& cause);

    const Game* game;
    std::uint32_t rules;
    Counters counters;
    std::shared_ptr<const Setup> setup;
    MatchState match;
    Seats seats;
    Timers timers;
    Overlaps overlaps;

    Roster roster;
    Space space;
    Plane plane;
    /// The actors that are destroyed and have not left.
    std::vector<ActorId> doomed;

    /// Of all the actors.
    Bulk bulk;
    /// No collider's channel has more bytes. It never falls, so no result may depend on it.
    std::size_t longest_channel = 0;
    Text fault;
    HashCache hashes;
    mutable Scratch scratch;
};

struct World::State : WorldState {
    using WorldState::WorldState;
};

struct WorldAccess {
    static World empty(const Game& game, std::uint32_t rules) {
        return World{std::make_unique<World::State>(game, rules)};
    }
    static WorldState& state(const World& world) { return *world.state_; }
};

inline WorldState& state_of(World& world) {
    return WorldAccess::state(world);
}
inline const WorldState& state_of(const World& world) {
    return WorldAccess::state(world);
}

// The state as the plain values that are described.

/// Fills in the id and those parts, and leaves the rest of `actor` as it is.
void read_actor(const WorldState& state, Slot slot, Parts parts, Actor& actor);
/// The same without the colliders, occupants and variables, which can be long.
void read_outline(const WorldState& state, Slot slot, Parts parts, Actor& actor);
void read_colliders(const WorldState& state, Slot slot, std::vector<Collider>& colliders);
[[nodiscard]] Text read_row(const WorldState& state, std::int32_t y);
[[nodiscard]] std::vector<Text> read_map(const WorldState& state);
[[nodiscard]] Globals read_globals(const WorldState& state);

/// Calls `visit` for each of `ids` as they are now, until the world faults.
void walk(const WorldState& state, std::span<const ActorId> ids, const auto& visit) {
    std::vector<ActorId>& stack = state.scratch.walked;
    const std::size_t start = stack.size();
    const bool was_faulted = state.is_faulted();
    stack.insert(stack.end(), ids.begin(), ids.end());
    for (std::size_t i = start, end = stack.size(); i < end; ++i) {
        if (state.is_faulted() != was_faulted) break;
        visit(ActorId{stack[i]});
    }
    stack.resize(start);
}

}  // namespace bitstep
