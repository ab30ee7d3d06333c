#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "bitstep/peer.hpp"
#include "event_ledger.hpp"

namespace bitstep::peer {

/// A peer's two worlds: the confirmed one, and a copy that runs ahead of it on guessed frames.
class Timeline {
public:
    /// The frame that is expected to make that tick.
    using Guess = std::function<Frame(Tick)>;

    explicit Timeline(PeerListener& listener) : listener_(&listener), events_(listener) {}

    [[nodiscard]] const World* confirmed() const { return confirmed_ ? &*confirmed_ : nullptr; }
    [[nodiscard]] const World* predicted() const {
        return guessed_hashes_.empty() ? confirmed() : &*predicted_;
    }
    [[nodiscard]] std::uint64_t rollbacks() const { return rollbacks_; }

    void load(World world);
    /// Steps the confirmed world, and returns whether it came to `hash`. If not, nobody is told of
    /// the tick, and only `load` makes the timeline useful again.
    [[nodiscard]] bool confirm(const Frame& frame, std::uint64_t hash);
    /// Runs the prediction on to `tick`, from the confirmed world if a guess has proved wrong.
    void predict(Tick tick, const Guess& guess);
    void abandon_prediction();
    /// Tells the events that closing the world raises.
    void close();

private:
    PeerListener* listener_;
    EventLedger events_;
    std::optional<World> confirmed_;
    /// Kept while nothing is predicted, for its memory.
    std::optional<World> predicted_;
    /// Of the ticks after the confirmed one. Empty once a guess has proved wrong.
    std::deque<std::uint64_t> guessed_hashes_;
    /// Every tick up to this one has been predicted, and its events may have been announced.
    Tick furthest_ = 0;
    /// The prediction stands where the confirmed world does or on a way that leads from it.
    bool on_track_ = false;
    bool faulted_ = false;
    std::uint64_t rollbacks_ = 0;
};

}  // namespace bitstep::peer
