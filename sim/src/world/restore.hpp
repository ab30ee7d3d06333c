#pragma once

#include "world/upgrade.hpp"
#include "world/world_state.hpp"

namespace bitstep {

/// Rebuilds a world from a snapshot's values, one actor at a time, and refuses any state that no
/// run of the game could have reached.
class Restorer {
public:
    /// `saved_version` is the version of the game that wrote the snapshot.
    Restorer(const Game& game, std::uint32_t rules, std::uint32_t saved_version)
        : world_(WorldAccess::empty(game, rules)), upgrader_(saved_version) {}

    Status begin(Globals& globals);
    /// By ascending id.
    Status add(Actor& actor);
    /// Adds the timers and overlaps, which refer to actors.
    Result<World> finish(const Globals& globals);

    /// Whether the game changed any variable, and with that the hash.
    [[nodiscard]] bool has_upgraded() const { return upgrader_.has_changed_any(); }

private:
    World world_;
    Upgrader upgrader_;
    ActorId last_id_ = ActorId::none;
};

}  // namespace bitstep
