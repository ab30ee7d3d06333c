#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "answer.hpp"
#include "bitstep/world/frame.hpp"

namespace bitstep::host {

/// An input as a player sent it.
struct Offer {
    Input input;
    /// The tick that it was sent for.
    std::optional<Tick> stamp;
    /// The length of its message.
    std::size_t bytes = 0;
};

/// The ticks that an input can land on.
struct InputWindow {
    Tick first = 0;
    Tick last = 0;
    /// In lockstep each tick has an input of its own, so a late one cannot move to another.
    bool lockstep = false;
};

/// One seat's inputs that wait for their ticks.
class InputQueue {
public:
    /// Returns the tick at which it will apply, or for a repeat at which the first did.
    Outcome<Tick> add(Offer offer, const InputWindow& window);

    /// Whether there is an input for `tick`, which is the next to close.
    [[nodiscard]] bool covers(Tick tick) const {
        return !waiting_.empty() && waiting_.front().tick == tick;
    }
    /// The first tick from `tick` on that has no input.
    [[nodiscard]] Tick first_gap(Tick tick) const;
    [[nodiscard]] std::size_t size() const { return waiting_.size(); }

    /// Moves the inputs for the next tick into its frame, in the order in which they came.
    void fill(Frame& frame);

private:
    /// What is kept of inputs without actions that came past a limit of bytes.
    struct Overflow {
        Input latest;
        /// The buttons that went down in any of them.
        std::uint32_t presses = 0;
    };

    struct Waiting {
        Tick tick = 0;
        Input input;
        std::size_t bytes = 0;
        /// The sums over this input and those before it in the same tick.
        std::size_t tick_bytes = 0;
        std::size_t tick_actions = 0;
        /// It follows `input`.
        std::optional<Overflow> overflow;

        void absorb(Input later);
        void move_to(std::vector<Input>& inputs);
    };

    /// A stamped input that was accepted, and must not apply again if it is resent.
    struct Receipt {
        Tick stamp = 0;
        std::uint64_t digest = 0;
        Tick tick = 0;
        bool has_actions = false;
    };

    [[nodiscard]] Outcome<Tick> landing_tick(const Offer& offer, const InputWindow& window) const;
    Outcome<void> insert(Offer offer, Tick tick);
    [[nodiscard]] std::optional<Tick> find_repeat(Tick stamp, std::uint64_t digest) const;
    void remember(const Receipt& receipt);

    std::deque<Waiting> waiting_;
    std::size_t waiting_bytes_ = 0;
    std::deque<Receipt> receipts_;
    Tick highest_stamp_ = 0;
};

}  // namespace bitstep::host
