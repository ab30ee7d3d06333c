#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

/// A token bucket, kept as the time at which it will be full again (the generic cell rate
/// algorithm). Work is charged after it is done, so the bucket can go into debt. Thread-safe.
class RateLimiter {
public:
    /// The bucket holds `burst` worth of `per_second`. Debt beyond `debt_max` is forgiven, since a
    /// machine that stalls makes any work look expensive.
    RateLimiter(double per_second, Duration burst, Duration debt_max = std::chrono::seconds{5})
        : per_second_(per_second), burst_(burst), debt_max_(debt_max) {}

    /// When the debt will be paid.
    [[nodiscard]] Instant ready_at() const { return full_at_.load() - burst_; }
    [[nodiscard]] bool is_exhausted(Instant now) const { return now < ready_at(); }
    [[nodiscard]] bool is_full(Instant now) const { return full_at_.load() <= now; }

    void charge(Instant now, double amount) {
        const auto cost = std::chrono::round<Duration>(Seconds{amount / per_second_});
        const Instant latest = now + burst_ + debt_max_;
        Instant seen = full_at_.load();
        while (
            !full_at_.compare_exchange_weak(seen, std::min(std::max(seen, now) + cost, latest))) {
        }
    }
    /// For a limiter of time, whose rate is a share of one thread.
    void charge(Instant now, Duration time) { charge(now, Seconds{time}.count()); }

private:
    using Seconds = std::chrono::duration<double>;

    const double per_second_;
    const Duration burst_;
    const Duration debt_max_;
    std::atomic<Instant> full_at_{};
};

/// Charges one client's limiter, and the limiter of all guests together. While the shared limiter
/// is exhausted, a client pays ten times over. That slows heavy users and spares light ones.
inline void charge_both(RateLimiter& own, RateLimiter& shared, Instant now, double amount) {
    constexpr double overload_price = 10;
    own.charge(now, shared.is_exhausted(now) ? amount * overload_price : amount);
    shared.charge(now, amount);
}

}  // namespace bitstep::host
