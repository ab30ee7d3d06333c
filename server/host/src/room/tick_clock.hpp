#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

/// When a paced world's ticks are due. Each time is reckoned from a fixed origin, never from the
/// tick before, so neither rounding nor lateness adds up.
class TickClock {
public:
    /// The first tick is due one period after the next beat.
    TickClock(std::uint32_t rate, Instant now) : rate_(rate), origin_(next_beat(now)) {}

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
    static constexpr std::int64_t beats_per_second = 500;

    /// Waking a thread costs about as much as a small world's tick. So worlds of one rate share a
    /// few evenly spaced beats in each period, and one waking serves all that are on a beat.
    [[nodiscard]] Instant next_beat(Instant now) const {
        const std::int64_t beats = rate_ * std::max<std::int64_t>(1, beats_per_second / rate_);
        const Duration past = now.time_since_epoch() % second;
        const std::int64_t beat = (past * beats + second - Duration{1}) / second;
        return now - past + beat * second / beats;
    }

    [[nodiscard]] Duration length_of(std::int64_t ticks) const { return ticks * second / rate_; }

    std::int64_t rate_;
    Instant origin_;
    /// The periods from the origin to the next tick.
    std::int64_t count_ = 1;
};

}  // namespace bitstep::host
