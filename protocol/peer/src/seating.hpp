#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bitstep/peer.hpp"
#include "input_clock.hpp"
#include "link.hpp"
#include "outbox.hpp"

namespace bitstep::peer {

/// Takes a seat, takes it back after a lost connection, and sends its inputs when they are due.
class Seating {
public:
    Seating(const PeerConfig& config, Link& link, PeerListener& listener);

    [[nodiscard]] Outbox& outbox() { return outbox_; }
    [[nodiscard]] bool is_playing() const { return stage_ == Stage::playing; }
    [[nodiscard]] bool is_watching() const { return stage_ == Stage::watching; }
    [[nodiscard]] Seat seat() const { return seat_.value_or(0); }
    /// The latest tick that this seat's input is settled for, or 0 if ticks come only on demand.
    [[nodiscard]] Tick input_tick() const { return clock_.tick(); }
    [[nodiscard]] PeerTime wake_at() const;
    void describe(PeerStatus& status) const;

    void connected();
    void disconnected();
    /// The server has refused this connection's `hello`, and so will refuse its `join`.
    void turned_away();
    /// No frames will come for some ticks.
    void frames_skipped();
    /// The server has dropped the seat's player, after that tick.
    void dropped(Tick last_seated);
    /// Another connection has taken the seat with its secret.
    void displaced();

    /// Call it whenever frames have come up to a further tick.
    void received(Tick tick);
    /// Asks for a seat if it needs one and the time is right. The peer must have caught up.
    void join_if_due(Tick received, std::uint32_t tick_rate);
    /// Moves the input clock, and returns whether an input is wanted now.
    bool input_due(Tick received, std::uint32_t tick_rate);
    void send_input();
    void leave();

private:
    enum class Stage : std::uint8_t { seatless, asking, reconciling, playing, watching };
    enum class Pacing : std::uint8_t { realtime, lockstep, manual };

    void ask(const Params& params);
    Status take_seat(const json::Tree& result);
    bool take_refusal(const json::RpcError& error);
    void send(Tick tick);

    const PeerConfig* config_;
    Link* link_;
    PeerListener* listener_;
    Outbox outbox_;
    InputClock clock_;
    Stage stage_;
    Pacing pacing_ = Pacing::realtime;
    std::optional<Seat> seat_;
    std::string secret_;
    /// The frames up to this tick say what became of the inputs on earlier connections.
    Tick horizon_ = 0;
    /// How many of those inputs wait on the server for later ticks.
    std::uint32_t queued_ = 0;
    Tick last_sent_ = 0;
    PeerTime join_at_ = PeerTime::min();
    /// Requests to join that went out on connections which ended before the answer. They may have
    /// taken a seat, or yet take this one.
    std::uint32_t stray_joins_ = 0;
    bool was_seated_ = false;
};

}  // namespace bitstep::peer
