#pragma once

#include <map>
#include <vector>

#include "bitstep/peer.hpp"

namespace bitstep::peer {

/// Remembers which events were announced as predicted, so that each is told once however often its
/// tick is run again, and is then either borne out or taken back.
class EventLedger {
public:
    explicit EventLedger(PeerListener& listener) : listener_(&listener) {}

    void predict(const Report& report);
    void confirm(const Report& report);
    void revoke_all();

private:
    /// Revokes what was announced for the report's tick and is not in it, and returns for each of
    /// the report's events whether it was announced.
    std::vector<bool> reconcile(const Report& report);

    PeerListener* listener_;
    std::map<Tick, std::vector<Event>> announced_;
};

}  // namespace bitstep::peer
