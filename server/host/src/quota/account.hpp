// Quotas: what each ticket uses, and what all guests use together.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

#include "answer.hpp"
#include "bitstep/host/settings.hpp"
#include "quota/rate_limiter.hpp"
#include "session/access.hpp"

namespace bitstep::host {

/// The ceilings for all guests together.
struct GuestTotals {
    GuestTotals(const Settings& settings, std::size_t tick_threads);

    RateLimiter requests;
    RateLimiter recorded_bytes;
    /// The time that reads take on the tick threads, and likewise the time for writing reports.
    RateLimiter read_time;
    RateLimiter report_time;
    std::atomic<std::size_t> memory_bytes{0};
};

/// A parsed message takes up to this many times its length in memory.
inline constexpr std::size_t parsed_size_factor = 48;

/// Counts as memory in use until its last copy is destroyed.
using MemoryLease = std::shared_ptr<const void>;

/// What all the connections of one ticket use. Strangers share one account, and the owner has none.
/// Thread-safe.
class Account : public std::enable_shared_from_this<Account> {
public:
    Account(Grant grant, const Settings& settings, std::shared_ptr<GuestTotals> totals);

    [[nodiscard]] const Grant& grant() const { return grant_; }
    /// Whether a new account would be no different, so that this one can be forgotten.
    [[nodiscard]] bool is_settled(Instant now) const;

    [[nodiscard]] Instant next_request_time() const { return requests_.ready_at(); }
    void charge_request(Instant now, std::size_t bytes);

    /// Fair queues serve the account with the earliest virtual time, which CPU use pushes ahead.
    [[nodiscard]] Instant virtual_time() const { return cpu_.ready_at(); }
    void charge_cpu(Instant now, Duration time) { cpu_.charge(now, time); }

    /// A ticket's memory limit grows with its world, so that a copy of the world always fits.
    void set_world_bytes(std::size_t bytes) { world_bytes_ = bytes; }
    [[nodiscard]] RpcResult<MemoryLease> reserve(std::size_t bytes);
    /// Counts a session until it is destroyed. Queued work can keep a session long after its
    /// connection has ended, so the limit of connections alone would not bound them.
    [[nodiscard]] RpcResult<MemoryLease> count_session();
    /// Whether memory is plentiful enough to keep what is only a cache.
    [[nodiscard]] bool may_cache() const;

private:
    [[nodiscard]] std::size_t memory_bytes_max() const;

    const Grant grant_;
    const std::shared_ptr<GuestTotals> totals_;
    const std::size_t base_bytes_max_;
    const std::size_t total_bytes_max_;
    const std::size_t sessions_max_;
    std::atomic<std::size_t> sessions_{0};
    RateLimiter requests_;
    RateLimiter cpu_;
    std::atomic<std::size_t> world_bytes_{0};
    std::atomic<std::size_t> memory_bytes_{0};
};

/// How much of a ceiling for all guests a role may fill. Players keep a quarter to themselves.
[[nodiscard]] constexpr std::size_t share_for(Role role, std::size_t ceiling) {
    return role == Role::player ? ceiling : ceiling - ceiling / 4;
}

}  // namespace bitstep::host
