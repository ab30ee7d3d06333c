// A tiny game whose "builds" differ in chosen ways, for tests of recording and verifying.
#pragma once

#include <cstdint>
#include <limits>
#include <new>
#include <stdexcept>
#include <vector>

#include "bitstep/replays/match.hpp"

namespace bitstep::test {

inline constexpr Tick never = std::numeric_limits<Tick>::max();

struct Quirks {
    const char* name = "tally";
    std::uint32_t version = 1;
    /// From this tick on, one constant is different.
    Tick drifts_from = never;
    /// In this tick the event is different, and nothing else.
    Tick misreports_at = never;
    /// From this tick on, a static counter leaks into the state.
    Tick leaks_from = never;
    Tick faults_at = never;
    const char* fault = "a quirk";
    Tick lacks_memory_at = never;
};

/// Actor 1 counts its steps and follows seat 0's first axis. Buttons fault the world mid-tick.
class Tally final : public Game {
public:
    static constexpr std::uint32_t fail_button = 1;
    static constexpr std::uint32_t throw_button = 2;

    explicit Tally(const Quirks& quirks = {})
        : Game(quirks.name, quirks.version), quirks_(quirks) {}

    /// As if a new process had started.
    static void reset_leak() { leak = 0; }

    void control(World& world, Seat /*seat*/, const Controls& controls) const override {
        world.move_by(ActorId{1}, {controls.axes[0], 0, 0});
        if ((controls.buttons & fail_button) != 0) world.fail("asked to fail");
        if ((controls.buttons & throw_button) != 0) throw std::runtime_error{"asked to throw"};
    }

    void tick_mode(World& world) const override {
        const Tick tick = world.tick();
        std::int64_t stride = tick >= quirks_.drifts_from ? 3 : 2;
        if (tick >= quirks_.leaks_from) stride += ++leak;
        world.set(ActorId{1}, steps_, world.get(ActorId{1}, steps_) + stride);
        world.raise(tick == quirks_.misreports_at ? "tock" : "tick");
        if (tick == quirks_.faults_at) world.fail(quirks_.fault);
        if (tick == quirks_.lacks_memory_at) throw std::bad_alloc{};
    }

private:
    static inline std::int64_t leak = 0;

    Quirks quirks_;
    ActorVar<std::int64_t> steps_ = actor_var<std::int64_t>("steps");
};

inline World tally_world(const Game& game, std::size_t actors = 1) {
    return *World::create(game, {.game = game.name(), .actors = std::vector<ActorPatch>(actors)});
}

/// Every third tick has an input.
inline Frame tally_frame(Tick tick) {
    if (tick % 3 != 0) return {.tick = tick};
    return {.tick = tick,
            .inputs = {{.axes = {Fixed::ratio(static_cast<std::int64_t>(tick % 7), 8)}}}};
}

inline Frame pressing(std::uint32_t buttons) {
    return {.inputs = {{.buttons = buttons, .axes = {1}}}};
}

inline void step_to(Match& match, Tick tick) {
    while (match.world().tick() < tick) {
        BITSTEP_ASSERT(match.step(tally_frame(match.world().tick() + 1)).ok());
    }
}

/// A closed replay of `ticks` ticks.
inline Bytes tally_replay(const Game& game, Tick ticks, std::uint32_t keyframe_interval = 10) {
    MemoryFile file;
    Match match = *Match::record(tally_world(game), file, {keyframe_interval});
    step_to(match, ticks);
    BITSTEP_ASSERT(match.close().ok());
    return file.bytes();
}

}  // namespace bitstep::test
