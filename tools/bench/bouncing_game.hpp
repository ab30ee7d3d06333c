#pragma once

#include "bitstep/world/world.hpp"
#include "scenario.hpp"

namespace bitstep::bench {

/// A game that moves a scenario's items as the scenario itself would.
class BouncingGame final : public Game {
public:
    BouncingGame() : Game("drift", 1) {}

    [[nodiscard]] static Scene scene_of(const Scenario& scenario);
    void tick_actor(World& world, ActorId id) const override;

private:
    WorldVar<Vec3> low_ = world_var<Vec3>("low");
    WorldVar<Vec3> high_ = world_var<Vec3>("high");
    ActorVar<Vec3> velocity_ = actor_var<Vec3>("velocity");
};

}  // namespace bitstep::bench
