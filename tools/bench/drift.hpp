#pragma once

#include "bitstep/world/world.hpp"
#include "stage.hpp"

namespace bitstep::bench {

/// A game that moves a stage's items as the stage itself would.
class Drift final : public Game {
public:
    Drift() : Game("drift", 1) {}

    [[nodiscard]] static Scene scene_of(const Stage& stage);
    void tick_actor(World& world, ActorId id) const override;

private:
    WorldVar<Vec3> low_ = world_var<Vec3>("low");
    WorldVar<Vec3> high_ = world_var<Vec3>("high");
    ActorVar<Vec3> velocity_ = actor_var<Vec3>("velocity");
};

}  // namespace bitstep::bench
