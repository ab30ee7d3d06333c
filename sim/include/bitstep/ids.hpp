#pragma once

#include <cstdint>

namespace bitstep {

/// Ids start at 1 and are never reused, so a stale id never finds another actor.
enum class ActorId : std::uint32_t { none = 0 };

constexpr std::uint32_t number(ActorId id) {
    return static_cast<std::uint32_t>(id);
}

/// A loaded scene is tick 0, and each step adds one.
using Tick = std::uint64_t;

/// A player's number in a world, below `seats_max`.
using Seat = std::uint32_t;

}  // namespace bitstep
