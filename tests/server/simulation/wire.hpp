#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>

#include "bitstep/math/random.hpp"
#include "bitstep/peer.hpp"
#include "support/fake_connection.hpp"

namespace bitstep::test {

using Millis = std::chrono::milliseconds;

/// Each way takes `delay` and up to `jitter` more.
struct Route {
    Millis delay{};
    Millis jitter{};
};

/// One TCP connection between a peer and the host: late at times, but in order until it breaks.
class Wire {
public:
    Wire(const Route& route, Random& random, PeerTime now);

    /// Whether neither end has anything more to do with it.
    [[nodiscard]] bool is_over() const { return peer_gone_ && up_.empty() && !end_; }

    void send(std::string message, PeerTime now);
    /// The peer closes it. What it has sent still arrives.
    void abandon(PeerTime now);

    /// Holds one direction's messages back until then.
    void stall(bool toward_host, PeerTime until);
    /// Loses what is on its way. Each end finds out at its own time.
    void cut(PeerTime host_learns, PeerTime peer_learns);
    /// The host has gone. What it had written still arrives.
    void orphan(PeerTime now);

    /// `server` is null while there is none.
    void carry_to_host(host::Host* server, host::Runtime& runtime, PeerTime now);
    void carry_from_host(PeerTime now);
    /// Returns whether the peer was told anything.
    bool carry_to_peer(Peer& peer, PeerTime now);

private:
    enum class Kind : std::uint8_t { open, message, close };

    struct Packet {
        PeerTime arrives;
        Kind kind;
        std::string text;
    };

    void post(std::deque<Packet>& way, PeerTime now, Kind kind, std::string text = {});
    void hang_up();

    Route route_;
    Random* random_;
    std::deque<Packet> up_;
    std::deque<Packet> down_;
    PeerTime up_stalled_until_{};
    PeerTime down_stalled_until_{};
    std::optional<FakeConnection> end_;
    bool peer_gone_ = false;
    bool cut_ = false;
};

}  // namespace bitstep::test
