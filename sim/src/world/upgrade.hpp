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
    [[nodiscard]] bool is_due(const Game& game) const { return saved_version_ < game.version(); }

    std::uint32_t saved_version_;
    bool has_changed_any_ = false;
};

}  // namespace bitstep
