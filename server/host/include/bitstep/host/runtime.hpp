// Threads, time, chance and the log, as the host is handed them.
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

/// A reusable timer of one executor. It is set only from that executor's tasks, and may be
/// destroyed on any thread, also by its own task.
class Alarm {
public:
    virtual ~Alarm() = default;

    /// Runs `task` on the executor at `when`, or at once if that has passed, but never within this
    /// call. Setting it again or destroying it drops the earlier task, unless that was already due.
    virtual void set(Instant when, Task task) = 0;
};

/// Runs tasks one at a time, in the order posted. Tasks outlive the executor, and still run.
class Executor {
public:
    virtual ~Executor() = default;

    /// From any thread. The task never runs within this call, and one that a task posts waits its
    /// turn behind other executors, due alarms and sockets: that is how long work yields.
    virtual void post(Task task) = 0;
    [[nodiscard]] virtual std::unique_ptr<Alarm> make_alarm() = 0;
};

/// Which threads an executor shares.
enum class Lane : std::uint8_t {
    /// Ticks and requests, which are brief. These threads may also serve the sockets.
    ticks,
    /// Long computation, such as loading a large scene or seeking in a replay.
    work,
    /// Waiting for the disk: syncs and saves.
    disk,
};

enum class LogLevel : std::uint8_t { info, warning, error };

/// Every call may come from any thread.
class Runtime {
public:
    virtual ~Runtime() = default;

    [[nodiscard]] virtual std::unique_ptr<Executor> make_executor(Lane lane) = 0;

    [[nodiscard]] virtual Instant now() const = 0;
    /// Seconds since 1970, for the expiry of tickets.
    [[nodiscard]] virtual std::int64_t unix_time() const = 0;

    /// Fills `bytes` from a source that is fit for secrets.
    virtual void fill_random(std::span<std::byte> bytes) = 0;

    /// `line` has no control characters and no secrets. It is text, never a format string.
    virtual void log(LogLevel level, std::string_view line) = 0;
};

}  // namespace bitstep::host
