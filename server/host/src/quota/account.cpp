#include "quota/account.hpp"

namespace bitstep::host {
namespace {

using namespace std::chrono_literals;

/// Of the tick threads' time, for reads and for reports each.
constexpr double guest_time_share = 0.2;
/// All seats together may record as much as this many seats at their limit.
constexpr double total_recording_seats = 256;
/// A replay cursor, a copy for a snapshot, and the answer.
constexpr std::size_t ticket_world_copies = 3;

/// Virtual time stays in the present while an account uses less than this share of a thread. A
/// player's share is larger, so a late join goes before watchers' seeks.
double cpu_share(Role role) {
    return role == Role::player ? 0.1 : 0.01;
}

}  // namespace

GuestTotals::GuestTotals(const Settings& settings, std::size_t tick_threads)
    : requests(static_cast<double>(tick_threads) * guest_requests_per_thread, 1s, 1s),
      recorded_bytes(static_cast<double>(settings.seat_bytes_per_second) * total_recording_seats,
                     1s, 1s),
      read_time(static_cast<double>(tick_threads) * guest_time_share, 100ms),
      report_time(static_cast<double>(tick_threads) * guest_time_share, 250ms) {}

Account::Account(Grant grant, const Settings& settings, std::shared_ptr<GuestTotals> totals)
    : grant_(std::move(grant)),
      totals_(std::move(totals)),
      base_bytes_max_(
          std::max(ticket_memory_bytes, 2 * parsed_size_factor * settings.guest_message_bytes_max) +
          settings.unsent_bytes_max),
      total_bytes_max_(share_for(grant_.role, settings.guest_memory_bytes_max)),
      sessions_max_(2 * settings.ticket_connections_max + 8),
      requests_(std::max(settings.guest_requests_per_second, 1U), 1s),
      cpu_(cpu_share(grant_.role), 0s, 60s) {}

bool Account::is_settled(Instant now) const {
    return requests_.is_full(now) && cpu_.is_full(now) && memory_bytes_ == 0 && sessions_ == 0;
}

void Account::charge_request(Instant now, std::size_t bytes) {
    const std::size_t cost = 1 + bytes / kibibyte;
    charge_both(requests_, totals_->requests, now, static_cast<double>(cost));
}

std::size_t Account::memory_bytes_max() const {
    return base_bytes_max_ + ticket_world_copies * world_bytes_;
}

RpcResult<MemoryLease> Account::reserve(std::size_t bytes) {
    const auto release = [self = shared_from_this(), bytes](const void* /*unused*/) {
        self->memory_bytes_ -= bytes;
        self->totals_->memory_bytes -= bytes;
    };
    const std::size_t own = memory_bytes_ += bytes;
    const std::size_t total = totals_->memory_bytes += bytes;
    MemoryLease lease{this, release};
    if (const std::size_t limit = memory_bytes_max(); own > limit) {
        return refusal("limit", "a ticket has a limit of {} bytes of memory", limit);
    }
    if (total > total_bytes_max_) {
        return refusal("limit", "guests have reached the server's limit of memory for them");
    }
    return lease;
}

RpcResult<MemoryLease> Account::count_session() {
    const bool fits = ++sessions_ <= sessions_max_;
    MemoryLease lease{this,
                      [self = shared_from_this()](const void* /*unused*/) { --self->sessions_; }};
    if (!fits)
        return refusal("limit",
                       "too many requests of this ticket's closed connections are waiting");
    return lease;
}

bool Account::may_cache() const {
    return memory_bytes_ <= memory_bytes_max() / 2 && totals_->memory_bytes <= total_bytes_max_ / 2;
}

}  // namespace bitstep::host
