#pragma once

#include <asio/any_io_executor.hpp>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <thread>
#include <vector>

#include "bitstep/host/runtime.hpp"

namespace bitstep::net {

/// Threads that share one queue, so that a long task holds up only its own thread.
class ThreadPool : private asio::io_context {
public:
    enum class Priority : std::uint8_t { normal, low };

    /// An exception that escapes a task is logged to `runtime`.
    ThreadPool(const char* name, unsigned threads, Priority priority, host::Runtime& runtime);

    [[nodiscard]] std::size_t size() const { return threads_.size(); }
    using asio::io_context::get_executor;
    /// Runs its tasks one at a time. A pool of one thread needs no strand for that.
    [[nodiscard]] asio::any_io_executor make_serial_executor();

    /// Waits for the tasks that are running, and runs no more.
    void join();
    /// Destroys the tasks that never ran.
    using asio::io_context::shutdown;

private:
    void serve(Priority priority, host::Runtime& runtime);

    asio::executor_work_guard<executor_type> keep_running_{get_executor()};
    std::vector<std::thread> threads_;
};

}  // namespace bitstep::net
