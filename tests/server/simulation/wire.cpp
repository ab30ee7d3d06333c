#include "wire.hpp"

#include <algorithm>
#include <utility>

namespace bitstep::test {

Wire::Wire(const Route& route, Random& random, PeerTime now) : route_(route), random_(&random) {
    post(up_, now, Kind::open);
}

void Wire::post(std::deque<Packet>& way, PeerTime now, Kind kind, std::string text) {
    if (cut_) return;
    const PeerTime jitter{random_->integer(0, PeerTime{route_.jitter}.count())};
    way.push_back({now + route_.delay + jitter, kind, std::move(text)});
}

void Wire::send(std::string message, PeerTime now) {
    post(up_, now, Kind::message, std::move(message));
}

void Wire::abandon(PeerTime now) {
    peer_gone_ = true;
    post(up_, now, Kind::close);
}

void Wire::stall(bool toward_host, PeerTime until) {
    (toward_host ? up_stalled_until_ : down_stalled_until_) = until;
}

void Wire::cut(PeerTime host_learns, PeerTime peer_learns) {
    if (std::exchange(cut_, true)) return;
    up_ = {{host_learns, Kind::close}};
    down_ = {{peer_learns, Kind::close}};
}

void Wire::orphan(PeerTime now) {
    if (!end_) return;
    carry_from_host(now);
    end_.reset();
    post(down_, now, Kind::close);
}

void Wire::hang_up() {
    if (end_) end_->hang_up();
    end_.reset();
}

void Wire::carry_to_host(host::Host* server, host::Runtime& runtime, PeerTime now) {
    for (; !up_.empty() && std::max(up_.front().arrives, up_stalled_until_) <= now;
         up_.pop_front()) {
        const Packet& packet = up_.front();
        if (packet.kind == Kind::open) {
            if (server != nullptr) end_.emplace(*server, runtime);
            post(down_, now, server != nullptr ? Kind::open : Kind::close);
        } else if (!end_) {
            continue;
        } else if (packet.kind == Kind::message) {
            if (!end_->is_reading()) return;
            end_->write(packet.text);
        } else if (cut_) {
            hang_up();
        } else {
            end_->end_input();
        }
    }
}

void Wire::carry_from_host(PeerTime now) {
    if (!end_) return;
    for (const host::Message& message : end_->read()) post(down_, now, Kind::message, *message);
    if (!end_->is_closed()) return;
    post(down_, now, Kind::close);
    hang_up();
}

bool Wire::carry_to_peer(Peer& peer, PeerTime now) {
    bool told = false;
    for (; !down_.empty() && std::max(down_.front().arrives, down_stalled_until_) <= now;
         down_.pop_front()) {
        const Packet& packet = down_.front();
        if (packet.kind == Kind::open) peer.connected(now);
        if (packet.kind == Kind::message) peer.receive(packet.text, now);
        if (packet.kind == Kind::close) peer.disconnected(now);
        told = true;
    }
    return told;
}

}  // namespace bitstep::test
