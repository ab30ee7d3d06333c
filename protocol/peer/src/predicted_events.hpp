#pragma once

#include <map>
#include <vector>

#include "bitstep/peer.hpp"

namespace bitstep::peer {

/// The events that were announced as predicted. Each is announced once, however often a rollback
/// resimulates its tick, and is later reported as foreseen or revoked.
class PredictedEvents {
public:
    explicit PredictedEvents(PeerListener& listener) : listener_(&listener) {}

    void predict(const Report& report);
    void confirm(const Report& report);
    void revoke_all();

private:
    /// Revokes the announced events of the report's tick that the report lacks. Returns, for each
    /// of the report's events, whether it was announced.
    std::vector<bool> reconcile(const Report& report);

    PeerListener* listener_;
    std::map<Tick, std::vector<Event>> announced_;
};

}  // namespace bitstep::peer
