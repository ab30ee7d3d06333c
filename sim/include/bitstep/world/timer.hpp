#pragma once

#include <cstdint>

#include "bitstep/world/value.hpp"

namespace bitstep {

/// A pending call to `Game::on_timer`. It is plain data, so it is saved and hashed.
struct Timer {
    Text name;
    /// A timer with an actor ends when that actor is destroyed.
    ActorId actor = ActorId::none;
    Value payload;
    /// The unpaused ticks between repeats, or 0 to fire once.
    std::uint32_t period = 0;

    bool operator==(const Timer&) const = default;
};

}  // namespace bitstep
