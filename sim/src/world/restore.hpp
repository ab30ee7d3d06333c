#pragma once

#include "world/world_state.hpp"

namespace bitstep {

/// Passes the variables that an earlier version of a game saved through `Game::upgrade`. A hook
/// that throws faults the world.
class Upgrader {
public:
    explicit Upgrader(std::uint32_t saved_version) : saved_version_(saved_version) {}

    void upgrade(WorldState& state, Globals& globals);
    void upgrade(WorldState& state, Scope scope, Values& vars);

    [[nodiscard]] bool has_changed_any() const { return has_changed_any_; }

private:
    [[nodiscard]] bool needs_upgrade(const Game& game) const {
        return saved_version_ < game.version();
    }

    std::uint32_t saved_version_;
    bool has_changed_any_ = false;
};

/// Rebuilds a world from a snapshot's values, one actor at a time, and refuses any state that no
/// run of the game could have reached.
class Restorer {
public:
    /// `saved_version` is the version of the game that wrote the snapshot.
    Restorer(const Game& game, std::uint32_t rules, std::uint32_t saved_version)
        : world_(WorldAccess::empty(game, rules)), upgrader_(saved_version) {}

    Status begin(Globals& globals);
    /// Call it for each actor, by ascending id.
    Status add(Actor& actor);
    /// Adds the timers and overlaps, which refer to actors.
    Result<World> finish(const Globals& globals);

    /// Whether `Game::upgrade` changed any variable, and therefore the hash.
    [[nodiscard]] bool has_upgraded() const { return upgrader_.has_changed_any(); }

private:
    World world_;
    Upgrader upgrader_;
    ActorId last_id_ = ActorId::none;
};

}  // namespace bitstep
