#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "bitstep/collision/collider.hpp"
#include "bitstep/world/value.hpp"

namespace bitstep {

/// A pair as one of its two sides sees it.
struct PairSide {
    ColliderRef self;
    ColliderRef other;
};

struct HitSide : PairSide {
    /// The unit direction of the shortest move that takes `self` out of `other`.
    Vec3 way_out;
};

/// Two colliders, of which `a` has the lower actor id.
struct Pair {
    ColliderRef a;
    ColliderRef b;

    /// The pair as seen from the collider on `channel`: `a` if both are on it, nothing if neither
    /// is.
    [[nodiscard]] std::optional<PairSide> seen_from(std::string_view channel) const;
    bool operator==(const Pair&) const = default;
};

/// Raised in every tick in which a blocking pair penetrates.
struct Hit : Pair {
    /// From `a` toward `b`.
    Manifold manifold;

    [[nodiscard]] std::optional<HitSide> seen_from(std::string_view channel) const;
    bool operator==(const Hit&) const = default;
};

struct OverlapBegin : Pair {
    bool operator==(const OverlapBegin&) const = default;
};

enum class EndReason : std::uint8_t { separated, destroyed, closed };

/// Every begin gets exactly one end, which repeats its channels.
struct OverlapEnd : Pair {
    EndReason reason = EndReason::separated;
    bool operator==(const OverlapEnd&) const = default;
};

/// A command, a join or a leave could not apply, and changed nothing.
struct CommandFailed {
    /// Its place in the frame, such as `/commands/2/id`, and then the cause. The wording is for
    /// people: it is in no hash, and a later release may change it.
    Text message;
    bool operator==(const CommandFailed&) const = default;
};

/// The only event that game code can raise.
struct GameEvent {
    Text name;
    Values data;
    bool operator==(const GameEvent&) const = default;
};

/// A later release may add alternatives at the end, so give a visitor a default case.
using Event = std::variant<Hit, OverlapBegin, OverlapEnd, CommandFailed, GameEvent>;

/// Everything that came out of one tick. The state's hash is `World::hash`.
struct Report {
    Tick tick = 0;
    std::vector<Event> events;
    std::vector<ActorId> spawned;
    std::vector<ActorId> removed;
    /// The match's result, in the tick that finishes it and in the closing report.
    std::optional<Values> result;
    /// True in a world's last report, which repeats the last tick's number.
    bool closed = false;
    /// In a closing report, the cause of the world's fault. Its wording is not hashed.
    Text fault;

    bool operator==(const Report&) const = default;
};

}  // namespace bitstep
