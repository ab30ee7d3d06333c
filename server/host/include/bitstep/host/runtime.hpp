// The threads, clocks, random numbers and log that the host is given.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace bitstep::host {

using Instant = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;
using Task = std::function<void()>;

/// A reusable timer. One thread at a time may set it. Any thread may destroy it, and so may its
/// own task.
class Alarm {
public:
    virtual ~Alarm() = default;

    /// Runs `task` on `Pool::ticks` at `when`, and never within this call. Setting the alarm again
    /// or destroying it cancels the earlier task, unless that task was already due.
    virtual void set(Instant when, Task task) = 0;
};

/// The thread pools. Work in one pool never waits for a thread of another.
enum class Pool : std::uint8_t {
    /// Ticks, sockets and brief requests.
    ticks,
    /// Worlds whose ticks take too long for `ticks`. Its threads have a low priority.
    slow_ticks,
    /// The owner's long computations, such as loading a scene, and crash recovery.
    work,
    /// Guests' long computations, such as seeking in a replay. Its threads have a low priority.
    guests,
    /// Waiting for the disk: syncs and saves.
    disk,
};

enum class LogLevel : std::uint8_t { info, warning, error };

/// Every call may come from any thread.
class Runtime {
public:
    virtual ~Runtime() = default;

    /// Queues `task` behind the pool's other tasks, due alarms and ready sockets, so long work
    /// yields by posting its next part. The task never runs within this call.
    virtual void post(Pool pool, Task task) = 0;
    [[nodiscard]] virtual std::size_t thread_count(Pool pool) const = 0;
    [[nodiscard]] virtual std::unique_ptr<Alarm> make_alarm() = 0;

    [[nodiscard]] virtual Instant now() const = 0;
    /// Seconds since 1970, for the expiry of tickets.
    [[nodiscard]] virtual std::int64_t unix_time() const = 0;

    /// Fills `bytes` from a source that is fit for secrets.
    virtual void fill_random(std::span<std::byte> bytes) = 0;

    /// `line` has no control characters and no secrets. It is text, never a format string.
    virtual void log(LogLevel level, std::string_view line) = 0;
};

}  // namespace bitstep::host
