// The world as a whole: copying, the clock, the match, timers and seats.
#include "bitstep/world/world.hpp"

#include <algorithm>

#include "bitstep/internal/wording.hpp"
#include "bitstep/math/random.hpp"
#include "world/check.hpp"
#include "world/world_state.hpp"

namespace bitstep {

World::World(std::unique_ptr<State> state) : state_(std::move(state)) {}
World::World(const World& other) : state_(std::make_unique<State>(*other.state_)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World& World::operator=(const World& other) {
    if (this == &other) return *this;
    if (state_ == nullptr) return *this = World{other};
    *state_ = *other.state_;
    return *this;
}

const Game& World::game() const {
    return *state_->game;
}

std::uint32_t World::rules() const {
    return state_->rules;
}

Tick World::tick() const {
    return state_->counters.tick;
}

std::uint64_t World::time() const {
    return state_->counters.time;
}

std::uint32_t World::tick_rate() const {
    return state_->setup->tick_rate;
}

bool World::paused() const {
    return state_->counters.paused;
}

void World::set_paused(bool paused) {
    state_->counters.paused = paused;
}

const Text& World::fault() const {
    return state_->fault;
}

void World::fail(const Text& cause) {
    state_->fail(cause);
}

const std::optional<Values>& World::result() const {
    return state_->match.result;
}

void World::finish(Values result) {
    if (state_->match.result) return;
    if (Status storable = check_storable(result); !storable) {
        return fail("finish: " + storable.error().text());
    }
    if (state_->context.phase != TickPhase::between_ticks) state_->context.report.result = result;
    state_->match.result = std::move(result);
    state_->hashes.mark_match();
}

void World::raise(Text name, Values data) {
    if (state_->context.phase == TickPhase::between_ticks) return;
    if (Status storable = check_storable(data); !storable) {
        return fail("raise: " + storable.error().text());
    }
    state_->context.raised.push_back({std::move(name), std::move(data)});
}

std::int64_t World::random_integer(std::int64_t low, std::int64_t high) {
    Random random{state_->counters.random};
    const std::int64_t drawn = random.integer(low, high);
    state_->counters.random = random.state();
    return drawn;
}

Fixed World::random_fixed(Fixed low, Fixed high) {
    return Fixed::from_raw(random_integer(low.raw(), high.raw()));
}

void World::start_timer(std::uint32_t ticks, Timer timer) {
    WorldState& state = *state_;
    if (timer.actor != ActorId::none && !alive(timer.actor)) return;
    if (Status storable = check_storable(timer.payload); !storable) {
        return fail("start_timer: " + storable.error().message);
    }
    if (state.timers.size() == timers_max) {
        return fail(internal::over_limit(timers_max, "timers"));
    }
    const PendingTimer pending{std::move(timer), time() + std::max(ticks, 1U),
                               state.counters.next_timer++};
    state.timers.add(pending);
    if (state.context.phase == TickPhase::before_clock)
        state.context.timers_before_clock.push_back(pending);
}

void World::cancel_timers(const Text& name, ActorId actor) {
    state_->timers.cancel(name, actor);
}

std::optional<std::uint64_t> World::timer_left(const Text& name, ActorId actor) const {
    const std::optional<std::uint64_t> due = state_->timers.first_due(name, actor);
    if (!due) return std::nullopt;
    return *due - time();
}

std::vector<Seat> World::seats() const {
    std::vector<Seat> joined;
    for (const SeatState& record : state_->seats.all()) {
        if (record.joined) joined.push_back(record.seat);
    }
    return joined;
}

Input World::held_input(Seat seat) const {
    const SeatState& record = state_->seats[seat];
    return {.seat = seat, .buttons = record.buttons, .axes = record.axes};
}

}  // namespace bitstep
