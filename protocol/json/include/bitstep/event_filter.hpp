#pragma once

#include <array>
#include <optional>
#include <vector>

#include "bitstep/world/report.hpp"

namespace bitstep {

/// Picks events. An event must satisfy every part that is not empty, and satisfies a list if it
/// matches any of its items.
struct EventFilter {
    /// As JSON spells them, such as `hit` and `overlap_begin`.
    std::vector<Text> types;
    /// On either side of a pair.
    std::vector<Text> channels;
    /// On either side of a pair, or anywhere in a game event's data.
    std::vector<ActorId> actors;
    /// Of game events.
    std::vector<Text> names;
    /// The two sides of a pair, in either order.
    std::optional<std::array<ActorId, 2>> pair;

    [[nodiscard]] bool matches(const Event& event) const;
    /// The report's first event that matches, or null.
    [[nodiscard]] const Event* first_match(const Report& report) const;

    bool operator==(const EventFilter&) const = default;
};

}  // namespace bitstep
