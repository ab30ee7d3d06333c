#pragma once

#include <cstdint>

#include "bitstep/peer.hpp"

namespace bitstep::peer {

/// Decides which tick a player's input is for. It keeps a round trip ahead of the frames that
/// arrive, so that inputs reach the server just in time, and runs on by itself while frames are
/// late.
class InputClock {
public:
    /// The latest tick that is due for input.
    [[nodiscard]] Tick tick() const { return tick_; }
    /// When `tick` next advances if no frame arrives.
    [[nodiscard]] PeerTime wake_at() const { return free_running_ ? due_ : PeerTime::max(); }

    /// The ticks that pass in a round trip, with a margin.
    [[nodiscard]] static std::uint32_t lead(PeerTime round_trip, std::uint32_t tick_rate);

    void advance(PeerTime now, Tick received, std::uint32_t lead, std::uint32_t tick_rate);

private:
    Tick tick_ = 0;
    PeerTime due_{};
    bool free_running_ = false;
};

}  // namespace bitstep::peer
