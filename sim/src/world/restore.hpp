#pragma once

#include "world/world_state.hpp"

namespace bitstep {

/// Rebuilds a world from a snapshot's values, one actor at a time, and refuses any state that no
/// run of the game could have reached.
class Restorer {
public:
    Restorer(const Game& game, std::uint32_t rules) : world_(WorldAccess::empty(game, rules)) {}

    Status begin(const Globals& globals);
    /// By ascending id.
    Status add(const Actor& actor);
    /// Adds the timers and overlaps, which refer to actors.
    Result<World> finish(const Globals& globals);

private:
    World world_;
    ActorId last_id_ = ActorId::none;
};

}  // namespace bitstep
