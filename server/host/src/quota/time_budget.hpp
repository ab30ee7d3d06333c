#pragma once

#include <algorithm>

#include "quota/rate_limiter.hpp"

namespace bitstep::host {

/// The time that one room may spend on guests: a share of its own time, within a budget that all
/// rooms share.
class TimeBudget {
public:
    TimeBudget(RateLimiter& shared, Duration burst) : own_(room_share, burst), shared_(shared) {}

    [[nodiscard]] Instant ready_at() const { return std::max(own_.ready_at(), shared_.ready_at()); }
    [[nodiscard]] bool is_exhausted(Instant now) const { return now < ready_at(); }
    /// The same, for the room's own share alone.
    [[nodiscard]] Instant room_ready_at() const { return own_.ready_at(); }
    void charge(Instant start, Instant end) {
        own_.charge(end, end - start);
        shared_.charge(end, end - start);
    }

private:
    static constexpr double room_share = 0.15;

    RateLimiter own_;
    RateLimiter& shared_;
};

}  // namespace bitstep::host
