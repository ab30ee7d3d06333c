// Leaky buckets of time, which tell lasting slowness from a passing hiccup.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

/// Sums the time by which a world's ticks overrun their allowance.
class OverloadMeter {
public:
    /// A longer tick delays other worlds too much, whatever its own tick rate.
    static constexpr Duration allowance_max = std::chrono::milliseconds{50};

    /// A world is overloaded from when it is 100 ms over, until it has made all of that up.
    [[nodiscard]] bool is_overloaded() const { return is_overloaded_; }
    [[nodiscard]] bool has_overrun() const { return overrun_ > Duration::zero(); }

    void add_tick(Duration cost, Duration allowance) {
        using namespace std::chrono_literals;
        const Duration excess = cost - std::min(allowance, allowance_max);
        overrun_ = std::clamp<Duration>(overrun_ + excess, 0s, overrun_max_);
        if (!has_overrun()) {
            is_overloaded_ = false;
            overrun_max_ = std::max<Duration>(overrun_max_ - 1ms, first_overrun_max);
        } else if (overrun_ > 100ms && !std::exchange(is_overloaded_, true)) {
            overrun_max_ = std::min<Duration>(2 * overrun_max_, 8s);
        }
    }

private:
    static constexpr Duration first_overrun_max = std::chrono::milliseconds{125};

    Duration overrun_{};
    /// One long tick is soon forgiven, but this cap doubles each time that the world is overloaded.
    Duration overrun_max_ = first_overrun_max;
    bool is_overloaded_ = false;
};

/// Sums the time for which one player has kept the other players of a lockstep world waiting.
class StallMeter {
public:
    void start(Instant now) {
        if (since_) return;
        constexpr int recovery_divisor = 5;
        total_ -= std::min(total_, (now - last_end_) / recovery_divisor);
        since_ = now;
    }

    void stop(Instant now, Duration timeout) {
        if (!since_) return;
        total_ += std::max(Duration::zero(), now - *since_ - grace(timeout));
        last_end_ = now;
        since_.reset();
    }

    /// When the sum will reach `timeout`, if the current stall lasts.
    [[nodiscard]] Instant deadline(Duration timeout) const {
        return since_ ? *since_ + grace(timeout) + timeout - total_ : Instant::max();
    }

private:
    /// This much of each stall is not counted, so a long round trip alone never drops a player.
    static Duration grace(Duration timeout) {
        return std::min<Duration>(timeout / 10, std::chrono::milliseconds{250});
    }

    Duration total_{};
    std::optional<Instant> since_;
    Instant last_end_{};
};

}  // namespace bitstep::host
