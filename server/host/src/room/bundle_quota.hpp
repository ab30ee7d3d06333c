#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>

#include "bitstep/host/settings.hpp"
#include "bitstep/world/frame.hpp"

namespace bitstep::host {

/// Counts a world's desync bundles, from any thread. Each seat has a share, and all watchers have
/// one between them, so that nobody can use up a player's.
class BundleQuota {
public:
    [[nodiscard]] bool has_room(std::optional<Seat> seat) {
        const std::scoped_lock lock{mutex_};
        return counts_[seat] < share_of(seat);
    }

    /// Whether there was room for one more, which then counts.
    [[nodiscard]] bool take(std::optional<Seat> seat) {
        const std::scoped_lock lock{mutex_};
        if (counts_[seat] == share_of(seat)) return false;
        ++counts_[seat];
        return true;
    }

    void give_back(std::optional<Seat> seat) {
        const std::scoped_lock lock{mutex_};
        --counts_[seat];
    }

private:
    static std::size_t share_of(std::optional<Seat> seat) {
        return seat ? seat_desync_bundles_max : watcher_desync_bundles_max;
    }

    std::mutex mutex_;
    std::map<std::optional<Seat>, std::size_t> counts_;
};

}  // namespace bitstep::host
