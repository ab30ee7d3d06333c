#pragma once

#include <memory>
#include <string_view>

#include "bitstep/peer.hpp"

namespace bitstep {

/// Drives any number of peers over TCP, each on a connection of its own, on the caller's thread.
class TcpPeers {
public:
    TcpPeers();
    /// Waits up to a second for the peers' last messages, such as `leave`, to be sent.
    ~TcpPeers();

    /// `address` is HOST:PORT. The peer must outlive this object, and stay where it is.
    Status add(Peer& peer, std::string_view address);

    /// Carries messages and updates the peers for that long. With 0, which suits a game's own
    /// loop, it does only what needs no waiting.
    void run_for(PeerTime duration);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bitstep
