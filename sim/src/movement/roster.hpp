#pragma once

#include <compare>
#include <span>
#include <vector>

#include "movement/things.hpp"

namespace bitstep::movement {

/// The living bodies by ascending id. Changes are merged in once a step.
class Roster {
public:
    struct Line {
        ActorId id;
        Slot slot;
        auto operator<=>(const Line&) const = default;
    };

    /// After a slot has gained or lost a living body.
    void note(Slot slot) { noted_.push_back(slot); }
    std::span<const Line> lines(const Things& things);

private:
    std::vector<Line> lines_;
    std::vector<Slot> noted_;

    // Kept for their memory.
    std::vector<Line> added_;
    std::vector<Line> merged_;
};

}  // namespace bitstep::movement
