#pragma once

#include <string_view>
#include <vector>

#include "bitstep/bitstep.hpp"
#include "bitstep/games.hpp"
#include "bitstep/json.hpp"
#include "support/catch.hpp"

namespace bitstep::testing {

inline World world_of(std::string_view scene_json) {
    const Result<Scene> scene = json::read_scene(scene_json, stock_games());
    Result<World> world = scene ? World::create(stock_games(), *scene) : scene.error();
    INFO((world ? "" : world.error().text()));
    REQUIRE(world);
    return *std::move(world);
}

/// A world that is stepped by hand, with the game events that it has raised.
class GameHarness {
public:
    explicit GameHarness(std::string_view scene_json) : world(world_of(scene_json)) {}

    /// The game's demo scene, after a first tick in which that many seats join.
    GameHarness(const Game& game, Seat seats) : GameHarness(game.demo()->scene) {
        Frame frame;
        for (Seat seat = 0; seat < seats; ++seat) frame.joins.push_back({seat});
        step(frame);
    }

    void step(const Frame& frame = {}) {
        REQUIRE(world.step(frame));
        for (const Event& event : world.report().events) {
            if (const auto* raised = std::get_if<GameEvent>(&event)) raised_.push_back(*raised);
        }
    }

    /// Sends one input, and holds it for that many ticks.
    void hold(const Input& input, int ticks) {
        step({.inputs = {input}});
        wait(ticks - 1);
    }

    void wait(int ticks) {
        for (int i = 0; i < ticks; ++i) step();
    }

    [[nodiscard]] std::vector<Values> raised(std::string_view name) const {
        std::vector<Values> data;
        for (const GameEvent& event : raised_) {
            if (event.name.view() == name) data.push_back(event.data);
        }
        return data;
    }

    [[nodiscard]] Value var(ActorId id, std::string_view name) const {
        return named(world.actor(id)->vars, name);
    }
    [[nodiscard]] Value seat_var(Seat seat, std::string_view name) const {
        return named(world.seat_vars(seat), name);
    }
    [[nodiscard]] ActorId actor_of(Seat seat, std::string_view name) const {
        return std::get<ActorId>(seat_var(seat, name).content());
    }

    World world;

private:
    static Value named(const Values& values, std::string_view name) {
        const Value* const value = values.find(name);
        return value != nullptr ? *value : Value{};
    }

    std::vector<GameEvent> raised_;
};

inline bool is_near(Fixed value, Fixed wanted) {
    return abs(value - wanted) < 0.001_fx;
}

}  // namespace bitstep::testing
