#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>

#include "bitstep/host/settings.hpp"
#include "bitstep/world/frame.hpp"
#include "quota/rate_limiter.hpp"

namespace bitstep::host {

/// Limits what guests can make a world write to the disk. Each seat has its own quotas, which last
/// when its player leaves or gets a new ticket.
class SeatQuotas {
public:
    SeatQuotas(const Settings& settings, RateLimiter& all_seats)
        : bytes_per_second_(static_cast<double>(settings.seat_bytes_per_second)),
          all_seats_(all_seats) {}

    // On the room's strand.

    [[nodiscard]] bool may_record(Seat seat, Instant now) {
        return !bytes_of(seat).is_exhausted(now);
    }
    void charge_recording(Seat seat, Instant now, std::size_t bytes) {
        charge_both(bytes_of(seat), all_seats_, now, static_cast<double>(bytes));
    }

    // From any thread. All watchers share one quota of desync bundles.

    [[nodiscard]] bool has_bundle_left(std::optional<Seat> seat) {
        const std::scoped_lock lock{mutex_};
        return bundles_[seat] < bundles_max(seat);
    }
    /// Counts a bundle, unless none is left.
    [[nodiscard]] bool take_bundle(std::optional<Seat> seat) {
        const std::scoped_lock lock{mutex_};
        if (bundles_[seat] == bundles_max(seat)) return false;
        ++bundles_[seat];
        return true;
    }
    void return_bundle(std::optional<Seat> seat) {
        const std::scoped_lock lock{mutex_};
        --bundles_[seat];
    }

private:
    static std::size_t bundles_max(std::optional<Seat> seat) {
        return seat ? seat_desync_bundles_max : watcher_desync_bundles_max;
    }
    RateLimiter& bytes_of(Seat seat) {
        constexpr std::chrono::seconds burst{8};
        return bytes_.try_emplace(seat, bytes_per_second_, burst, std::chrono::minutes{1})
            .first->second;
    }

    const double bytes_per_second_;
    RateLimiter& all_seats_;
    std::map<Seat, RateLimiter> bytes_;
    std::mutex mutex_;
    std::map<std::optional<Seat>, std::size_t> bundles_;
};

}  // namespace bitstep::host
