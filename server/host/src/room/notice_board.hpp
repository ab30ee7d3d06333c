#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bitstep/host/runtime.hpp"
#include "bitstep/world/value.hpp"

namespace bitstep::host {

/// How a world stands, apart from its tick.
struct Standing {
    struct Player {
        Seat seat = 0;
        /// Nothing while the player is away.
        std::optional<std::string> address;
    };

    std::string_view status;
    Text fault;
    std::optional<Values> result;
    std::vector<Player> players;
    std::size_t subscribers = 0;
};

/// What a room shows to other threads, so that they learn of it even while its tick is stuck.
class NoticeBoard {
public:
    struct Notice {
        Tick tick = 0;
        std::uint64_t hash = 0;
        Standing standing;
    };

    [[nodiscard]] Notice read() const {
        const std::scoped_lock lock{mutex_};
        return notice_;
    }
    void show(Standing standing) {
        const std::scoped_lock lock{mutex_};
        notice_.standing = std::move(standing);
    }

    void begin_tick(Instant now) {
        const std::scoped_lock lock{mutex_};
        tick_began_ = now;
    }
    void end_tick(Tick tick, std::uint64_t hash) {
        const std::scoped_lock lock{mutex_};
        notice_.tick = tick;
        notice_.hash = hash;
        tick_began_.reset();
        named_ = false;
    }

    /// Whether the tick that is running began at `deadline` or before.
    [[nodiscard]] bool is_stuck(Instant deadline) const {
        const std::scoped_lock lock{mutex_};
        return tick_began_ && *tick_began_ <= deadline;
    }
    /// True only the first time for each tick.
    bool mark_named() {
        const std::scoped_lock lock{mutex_};
        return tick_began_ && !std::exchange(named_, true);
    }

private:
    mutable std::mutex mutex_;
    Notice notice_;
    std::optional<Instant> tick_began_;
    bool named_ = false;
};

}  // namespace bitstep::host
