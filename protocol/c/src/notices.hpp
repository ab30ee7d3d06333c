#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bitstep/peer.hpp"

namespace bitstep::c {

/// Queues a peer's callbacks as JSON, for a caller that polls.
class Notices final : public PeerListener {
public:
    /// A JSON array of all since the last call.
    std::string take();

private:
    void on_snapshot(const World& world) override;
    void on_tick(const World& world, const Frame& frame) override;
    void on_event(Tick tick, const Event& event, Certainty certainty) override;
    void on_action_lost(const Action& action, ActionLoss loss) override;
    void on_desync(Tick tick) override;
    void on_ticket_expired() override;

    template <class Fill>
    void add(std::string_view type, Fill fill);

    std::string items_;
    /// The number of notices dropped because the queue was full.
    std::uint64_t skipped_ = 0;
};

}  // namespace bitstep::c
