#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "bitstep/world/world.hpp"

namespace bitstep::test {

/// Seat N walks actor N + 1 along a line, in and out of a zone and of the other walkers. Each
/// `mark` action has a serial number, so a replay shows exactly which applied.
class MarkerGame final : public Game {
public:
    static constexpr std::uint32_t fault_button = 1U << 31;
    static constexpr const char* scene = R"("game": "marker",
        "templates": {"walker": {"colliders": [{"shape": {"type": "sphere", "radius": 0.5},
                                                "responses": {"*": "overlap"}}]}},
        "actors": [{"kind": "walker", "position": [-3, 0, 0]}, {"kind": "walker"},
                   {"kind": "walker", "position": [3, 0, 0]},
                   {"colliders": [{"shape": {"type": "box", "half_extents": [1, 1, 1]}}]}])";

    /// A build with a bug sets one variable wrongly at `slips_at`.
    explicit MarkerGame(Tick slips_at = std::numeric_limits<Tick>::max(), std::uint32_t version = 1)
        : Game("marker", version), slips_at_(slips_at) {}

    [[nodiscard]] Action mark(std::int64_t serial) const { return {mark_, {{"serial", serial}}}; }
    [[nodiscard]] std::int64_t serial_of(const Action& mark) const { return mark.get(serial_); }

    void control(World& world, Seat seat, const Controls& controls) const override {
        const ActorId walker{seat + 1};
        const Fixed x = world.position(walker).x + controls.axes[0] / 4;
        world.set_position(walker, {std::clamp(x, Fixed{-3}, Fixed{3}), 0, 0});
        if (controls.pressed != 0) world.raise("pressed", {{"seat", seat}});
        if ((controls.buttons & fault_button) != 0) world.fail("the fault button");
    }

    void on_action(World& world, Seat seat, const Action& action) const override {
        const ActorId walker{seat + 1};
        world.set(walker, marks_, world.get(walker, marks_) + 1);
        world.raise("marked", action.args);
    }

    void tick_mode(World& world) const override {
        world.set(ActorId{4}, marks_, world.tick() == slips_at_ ? 8 : 7);
    }

private:
    Text mark_ = action("mark");
    ActionArg<std::int64_t> serial_ = action_arg<std::int64_t>("mark", "serial");
    ActorVar<std::int64_t> marks_ = actor_var<std::int64_t>("marks");
    Tick slips_at_;
};

}  // namespace bitstep::test
