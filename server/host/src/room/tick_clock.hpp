#pragma once

#include <chrono>
#include <cstdint>

#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

/// When a paced world's ticks are due. Each time is reckoned from a fixed origin, never from the
/// tick before, so neither rounding nor lateness adds up.
class TickClock {
public:
    /// The first tick is due one period after `now`.
    TickClock(std::uint32_t rate, Instant now) : rate_(rate), origin_(now) {}

    [[nodiscard]] Instant due() const { return origin_ + length_of(count_); }

    /// Takes the tick that is due as due only now, so that no burst follows a wait.
    void restart(Instant now) {
        origin_ = now;
        count_ = 0;
    }

    /// Moves on to the next tick. If that is over `catch_up_max` behind `now`, it gives up as many
    /// tick times as it is over, and returns their number.
    std::uint64_t advance(Instant now, Duration catch_up_max) {
        ++count_;
        const Duration excess = now - due() - catch_up_max;
        const std::int64_t lost = excess > Duration::zero() ? excess * rate_ / second + 1 : 0;
        count_ += lost;
        origin_ += count_ / rate_ * second;
        count_ %= rate_;
        return static_cast<std::uint64_t>(lost);
    }

private:
    static constexpr Duration second = std::chrono::seconds{1};

    [[nodiscard]] Duration length_of(std::int64_t ticks) const { return ticks * second / rate_; }

    std::int64_t rate_;
    Instant origin_;
    /// The periods from the origin to the next tick.
    std::int64_t count_ = 1;
};

}  // namespace bitstep::host
