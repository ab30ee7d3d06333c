#pragma once

#include <deque>
#include <optional>
#include <string>

#include "bitstep/peer.hpp"
#include "bitstep/tcp_peers.hpp"
#include "context.hpp"

namespace bitstep::cli {

/// A game, with the scene and the seats in which its bots play.
struct Stage {
    const Game* game = nullptr;
    Scene scene;
    std::uint32_t seats = 0;
};

/// The demo of the game of that name. With no name it is `arena`'s, or else the first there is.
Result<Stage> find_stage(const Context& context, const std::optional<std::string>& name);

/// Bots that play on real peers over TCP, all on the caller's thread.
class Team {
public:
    Team(const Game& game, std::string address) : game_(&game), address_(std::move(address)) {}

    [[nodiscard]] const std::deque<Peer>& bots() const { return bots_; }

    Status add(PeerConfig config, PeerListener* listener = nullptr);
    /// Fails if a bot has, or if an `Interruption` comes.
    Status play_for(PeerTime duration);
    /// Whether every bot has a seat, or has seen its world close.
    [[nodiscard]] bool is_seated() const;
    [[nodiscard]] bool is_done() const;

private:
    const Game* game_;
    std::string address_;
    std::deque<Peer> bots_;
    TcpPeers network_;
};

}  // namespace bitstep::cli
