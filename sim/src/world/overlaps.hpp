#pragma once

#include <tuple>
#include <vector>

#include "collision/space.hpp"
#include "state/digest.hpp"
#include "world/actor_table.hpp"

namespace bitstep {

/// The order of pairs in reports.
inline auto report_order(const Pair& pair) {
    return std::tuple{pair.a.actor, pair.b.actor, pair.a.collider, pair.b.collider};
}

/// The overlaps that have begun and not ended. It turns what a pass found into events.
class Overlaps {
public:
    [[nodiscard]] const std::vector<Pair>& open() const { return open_; }
    [[nodiscard]] std::uint64_t digest() const { return digest_; }

    /// The pairs must be in order.
    void assign(std::vector<Pair> open);

    /// Appends the hits and begins of the last pass, and then its ends. The overlaps of a
    /// destroyed actor stay open until it leaves.
    void report_pass(const Space& space, const ActorTable& actors, std::vector<Event>& events);
    /// Ends the overlaps of every destroyed actor.
    void report_destroyed(const ActorTable& actors, std::vector<Event>& events);
    /// Reverts the begins and ends among one tick's `events`.
    void undo(const std::vector<Event>& events);

private:
    void end(const Pair& pair, EndReason reason, std::vector<Event>& events);

    std::vector<Pair> open_;
    std::uint64_t digest_ = 0;

    // Scratch, empty between calls.
    std::vector<Pair> still_open_;
    std::vector<Pair> separated_;
    Digester digester_;
};

}  // namespace bitstep
