#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "bitstep/peer.hpp"

namespace bitstep::peer {

/// A player's input on its way into frames. An action stays here until a frame shows it or the
/// listener is told of its loss, and goes out again only when it is certain not to have arrived.
class Outbox {
public:
    explicit Outbox(PeerListener& listener) : listener_(&listener) {}

    [[nodiscard]] std::size_t inputs_in_flight() const { return sent_.size(); }
    [[nodiscard]] std::size_t actions_pending() const;
    [[nodiscard]] std::uint64_t actions_lost() const { return actions_lost_; }

    /// Takes what the player wants next.
    Status set(const Input& input);
    /// Whether the server needs an input to know that.
    [[nodiscard]] bool has_news() const;
    /// The input to send for that tick.
    Input take(Seat seat, Tick tick);

    /// Strikes off the inputs that a frame shows to have applied.
    void strike(const Frame& frame);
    /// Gives up the input that was stamped for that tick.
    void refused(Tick tick);
    /// The server has only the first `queued` inputs that no frame has shown. The next input takes
    /// over the presses and actions of the others.
    void take_back(std::size_t queued);
    /// Gives up everything, and what was sent in that way.
    void give_up(ActionLoss loss);

    /// Adds the inputs that should apply in the frame's tick, where `first` is the earliest tick
    /// that still can take any.
    void guess(Frame& frame, Tick first) const;

private:
    struct Sent {
        Tick tick;
        Input input;
    };

    void strike(const Input& applied, Tick tick);
    void lose(const std::vector<Action>& actions, ActionLoss loss);

    PeerListener* listener_;
    /// What the player holds, with the actions that have not been sent.
    Input wanted_;
    /// The buttons that were down at any time since the last input was sent.
    std::uint32_t touched_ = 0;
    /// What the server will come to hold, if that is known.
    std::optional<Input> held_;
    std::deque<Sent> sent_;
    std::uint64_t actions_lost_ = 0;
};

}  // namespace bitstep::peer
