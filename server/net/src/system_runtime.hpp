#pragma once

#include <spdlog/fwd.h>

#include <memory>
#include <optional>

#include "bitstep/host/runtime.hpp"
#include "thread_pool.hpp"

namespace bitstep::net {

/// Real threads, clocks and randomness, and a log on stderr.
class SystemRuntime final : public host::Runtime {
public:
    SystemRuntime(unsigned threads, std::optional<host::LogLevel> log_level);
    ~SystemRuntime() override;

    /// The pool of `Lane::ticks`, which also serves the sockets.
    ThreadPool& ticks() { return ticks_; }
    /// Waits for the tasks that are running, and runs no more.
    void join();

    std::unique_ptr<host::Executor> make_executor(host::Lane lane) override;
    [[nodiscard]] host::Instant now() const override;
    [[nodiscard]] std::int64_t unix_time() const override;
    void fill_random(std::span<std::byte> bytes) override;
    void log(host::LogLevel level, std::string_view line) override;

private:
    std::shared_ptr<spdlog::logger> logger_;
    ThreadPool ticks_;
    ThreadPool work_;
    ThreadPool disk_;
};

}  // namespace bitstep::net
