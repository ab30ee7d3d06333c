// The state of a world apart from its actors, as plain values with their description.
#pragma once

#include "bitstep/internal/frame_fields.hpp"
#include "bitstep/internal/report_fields.hpp"
#include "bitstep/internal/scene_fields.hpp"
#include "bitstep/world/timer.hpp"

namespace bitstep {

/// The small fields, some of which change in every tick.
struct WorldCounters {
    Tick tick = 0;
    std::uint64_t time = 0;
    bool paused = false;
    std::uint64_t random = 0;
    /// One more than the highest id so far. It can exceed the range of `ActorId`.
    std::uint64_t next_id = 1;
    std::uint64_t next_timer = 0;
};

/// The settings that never change after a world is created.
struct Setup {
    std::uint32_t tick_rate = 60;
    std::uint32_t max_pairs = max_pairs_default;
    NameMap<ActorPatch> templates;
    std::optional<Solids> solids;
    std::uint32_t max_fuel = max_fuel_default;
};

/// The game's state that belongs to no seat or actor.
struct MatchState {
    Values vars;
    std::optional<Values> result;
};

struct SeatState {
    Seat seat = 0;
    bool joined = false;
    /// Whether `Game::control` runs for the seat. Joining or sending any input sets it.
    bool controlled = false;
    std::uint32_t buttons = 0;
    Axes axes{};
    Values vars;
    bool operator==(const SeatState&) const = default;
    [[nodiscard]] bool is_unused() const { return *this == SeatState{seat}; }
};

struct PendingTimer : Timer {
    /// The `time` at which it fires.
    std::uint64_t due = 0;
    /// Numbers the timers in order of creation.
    std::uint64_t serial = 0;
    bool operator==(const PendingTimer&) const = default;
};

struct Globals : WorldCounters, Setup, MatchState {
    std::vector<SeatState> seats;
    std::vector<Text> map;
    std::vector<PendingTimer> timers;
    std::vector<Pair> overlaps;
};

namespace internal {

// Far beyond any real world, and low enough that counting on from the limit cannot overflow.
inline constexpr Range counter_values{0, std::int64_t{1} << 62};

template <>
struct Describe<SeatState> {
    static void fields(auto&& visit, auto&... seat) {
        visit(Field{1, "seat", Presence::required, seat_numbers}, seat.seat...);
        visit(Field{2, "joined"}, seat.joined...);
        visit(Field{3, "controlled"}, seat.controlled...);
        visit(Field{4, "buttons"}, seat.buttons...);
        visit(Field{5, "axes", Presence::optional, around_zero(position_max)}, seat.axes...);
        visit(Field{6, "vars"}, seat.vars...);
    }
};

template <>
struct Describe<PendingTimer> {
    static void fields(auto&& visit, auto&... timer) {
        visit(Field{1, "name"}, timer.name...);
        visit(Field{2, "actor"}, timer.actor...);
        visit(Field{3, "payload"}, timer.payload...);
        visit(Field{4, "period"}, timer.period...);
        visit(Field{5, "due", Presence::optional, counter_values}, timer.due...);
        visit(Field{6, "serial", Presence::optional, counter_values}, timer.serial...);
    }
};

/// As with an actor, these fields come in groups that are hashed separately. In `lists`, each item
/// is hashed separately.
template <>
struct Describe<Globals> {
    static constexpr Field seats{13, "seats"};
    static constexpr Field map{14, "map"};
    static constexpr Field timers{15, "timers"};
    static constexpr Field overlaps{16, "overlaps"};

    static void counters(auto&& visit, auto&... world) {
        visit(Field{1, "tick", Presence::optional, counter_values}, world.tick...);
        visit(Field{2, "time", Presence::optional, counter_values}, world.time...);
        visit(Field{3, "paused"}, world.paused...);
        visit(Field{4, "random"}, world.random...);
        visit(Field{5, "next_id", Presence::optional, {1, std::int64_t{1} << 32}},
              world.next_id...);
        visit(Field{6, "next_timer", Presence::optional, counter_values}, world.next_timer...);
    }
    /// The setup is one group, but its tags are not consecutive.
    static void setup(auto&& visit, auto&... world) {
        basic_setup(visit, world...);
        fuel_setup(visit, world...);
    }
    static void fuel_setup(auto&& visit, auto&... world) {
        visit(Field{17, "max_fuel", Presence::optional, fuel_budgets}, world.max_fuel...);
    }
    static void basic_setup(auto&& visit, auto&... world) {
        visit(Field{7, "tick_rate", Presence::optional, tick_rates}, world.tick_rate...);
        visit(Field{8, "max_pairs"}, world.max_pairs...);
        visit(Field{9, "templates"}, world.templates...);
        visit(Field{10, "solids"}, world.solids...);
    }
    static void match(auto&& visit, auto&... world) {
        visit(Field{11, "vars"}, world.vars...);
        visit(Field{12, "result"}, world.result...);
    }
    static void lists(auto&& visit, auto&... world) {
        visit(seats, world.seats...);
        visit(map, world.map...);
        visit(timers, world.timers...);
        visit(overlaps, world.overlaps...);
    }

    static void fields(auto&& visit, auto&... world) {
        counters(visit, world...);
        basic_setup(visit, world...);
        match(visit, world...);
        lists(visit, world...);
        fuel_setup(visit, world...);
    }
};

}  // namespace internal

}  // namespace bitstep
