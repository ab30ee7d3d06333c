#pragma once

#include "bitstep/world/game.hpp"

namespace bitstep {

/// The declarations of a game that only the engine reads.
struct GameAccess {
    static const auto& systems(const Game& game) { return game.systems_; }
    static const auto& ticking_vars(const Game& game) { return game.ticking_vars_; }
    static std::uint32_t index_of(const Game& game, detail::VarKey key) {
        return game.index_of(key);
    }
};

}  // namespace bitstep
