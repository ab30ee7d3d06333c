#include "bitstep/tcp_peers.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "bitstep/internal/waiting.hpp"
#include "tcp.hpp"

namespace bitstep {
namespace client {
namespace {

PeerTime peer_time() {
    return std::chrono::duration_cast<PeerTime>(Clock::now().time_since_epoch());
}

}  // namespace

/// One peer and the connection that it has asked for.
class TcpPeerDriver final : public LineListener {
public:
    TcpPeerDriver(EventLoop& loop, Peer& peer, HostPort address)
        : loop_(&loop), peer_(&peer), address_(std::move(address)) {}

    [[nodiscard]] PeerTime wake_at() const { return wake_at_; }

    void update() {
        const PeerOutput output = peer_->update(peer_time());
        wake_at_ = output.wake_at;
        if (socket_) {
            for (const std::string& message : output.messages) socket_->send(message);
            socket_->flush();
        }
        if (output.disconnect) socket_.reset();
        if (output.connect) socket_.emplace(*loop_, address_, *this);
    }

private:
    void on_open() override { peer_->connected(wake_now()); }
    void on_line(std::string_view line) override { peer_->receive(line, wake_now()); }
    void on_close(std::string_view cause) override { peer_->disconnected(wake_now(), cause); }

    PeerTime wake_now() { return wake_at_ = peer_time(); }

    EventLoop* loop_;
    Peer* peer_;
    HostPort address_;
    std::optional<LineSocket> socket_;
    PeerTime wake_at_{};
};

}  // namespace client

struct TcpPeers::State {
    client::EventLoop loop;
    std::deque<client::TcpPeerDriver> drivers;
};

TcpPeers::TcpPeers() : state_(std::make_unique<State>()) {}

TcpPeers::~TcpPeers() {
    for (client::TcpPeerDriver& driver : state_->drivers) driver.update();
    state_->drivers.clear();
    state_->loop.drain();
}

Status TcpPeers::add(Peer& peer, std::string_view address) {
    Result<client::HostPort> parsed = client::parse_address(address);
    if (!parsed) return parsed.error();
    state_->drivers.emplace_back(state_->loop, peer, *std::move(parsed));
    return {};
}

void TcpPeers::run_for(PeerTime duration) {
    const PeerTime end = client::peer_time() + internal::bounded_wait(duration);
    // The caller may have given any of them input.
    for (client::TcpPeerDriver& driver : state_->drivers) driver.update();
    PeerTime now{};
    do {
        PeerTime deadline = end;
        for (const auto& driver : state_->drivers) deadline = std::min(deadline, driver.wake_at());
        state_->loop.run_once(client::Clock::time_point{deadline});
        now = client::peer_time();
        for (client::TcpPeerDriver& driver : state_->drivers) {
            if (driver.wake_at() <= now) driver.update();
        }
    } while (now < end);
}

}  // namespace bitstep
