// A tiny game for tests of WebAssembly games. It is built once, as a module and as a linked game.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bitstep/bitstep.hpp"

namespace bitstep::test {

/// A test makes other games and versions by changing this text in the module's bytes: a name of
/// four letters, a version and a stride.
inline const volatile char race_variant[] = "@race11";

/// Each seat's ball follows its first axis. `laps` grows by 1 a tick, and from tick 10 on by the
/// stride. Setting `hangs` makes the tick endless.
class Race final : public Game {
public:
    Race() : Game(variant_name(), digit(5)) {}

    void on_join(World& world, Seat seat) const override {
        world.set(seat, ball_, world.spawn({.kind = "ball", .position = Vec3{0, 0, 2 * seat}}));
    }

    void control(World& world, Seat seat, const Controls& controls) const override {
        world.move_by(world.get(seat, ball_), {controls.axes[0], 0, 0});
    }

    void tick_mode(World& world) const override {
        world.set(laps_, world.get(laps_) + (world.tick() >= 10 ? stride_ : 1));
        while (world.get(hangs_)) world.set(laps_, 0);
    }

    [[nodiscard]] Input bot(const World& /*world*/, Seat seat) const override {
        return {.seat = seat, .axes = {1}};
    }

    [[nodiscard]] std::optional<Demo> demo() const override {
        return Demo{R"({"game": "race", "templates": {"ball": {}}})", 2};
    }

private:
    static std::uint32_t digit(int at) {
        return static_cast<std::uint32_t>(race_variant[at] - '0');
    }
    static std::string variant_name() {
        return {race_variant[1], race_variant[2], race_variant[3], race_variant[4]};
    }

    std::int64_t stride_ = digit(6);
    WorldVar<std::int64_t> laps_ = world_var<std::int64_t>("laps");
    WorldVar<bool> hangs_ = world_var<bool>("hangs");
    SeatVar<ActorId> ball_ = seat_var<ActorId>("ball");
};

}  // namespace bitstep::test
