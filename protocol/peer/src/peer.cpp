#include "bitstep/peer.hpp"

#include <array>
#include <utility>

#include "session.hpp"

namespace bitstep {
namespace {

PeerListener& or_nobody(PeerListener* listener) {
    static PeerListener nobody;
    return listener != nullptr ? *listener : nobody;
}

}  // namespace

std::string_view name_of(SyncState state) {
    static constexpr std::array<std::string_view, 7> names{
        "connecting", "loading", "catching_up", "in_sync", "resyncing", "closed", "failed"};
    return names.at(static_cast<std::size_t>(state));
}

Peer::Peer(Games known, PeerConfig config, PeerListener* listener)
    : session_(
          std::make_unique<Session>(std::move(known), std::move(config), or_nobody(listener))) {}

Peer::Peer(Peer&& other) noexcept = default;
Peer& Peer::operator=(Peer&& other) noexcept = default;
Peer::~Peer() = default;

void Peer::connected(PeerTime now) {
    session_->connected(now);
}

void Peer::disconnected(PeerTime now, std::string_view cause) {
    session_->disconnected(now, cause);
}

void Peer::receive(std::string_view message, PeerTime now) {
    session_->receive(message, now);
}

PeerOutput Peer::update(PeerTime now) {
    return session_->update(now);
}

Status Peer::set_input(const Input& input) {
    return session_->set_input(input);
}

void Peer::set_bot(bool enabled) {
    session_->set_bot(enabled);
}

void Peer::set_token(std::string token) {
    session_->set_token(std::move(token));
}

void Peer::leave() {
    session_->leave();
}

PeerStatus Peer::status() const {
    return session_->status();
}

const World* Peer::confirmed() const {
    return session_->timeline().confirmed();
}

const World* Peer::predicted() const {
    return session_->timeline().predicted();
}

}  // namespace bitstep
