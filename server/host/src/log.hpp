#pragma once

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <string_view>
#include <utility>

#include "bitstep/host/statistics.hpp"
#include "quota/rate_limiter.hpp"

namespace bitstep::host {

/// Keeps each entry to one short, printable line, whatever text of a user is in it.
class Log {
public:
    explicit Log(Runtime& runtime) : runtime_(runtime) {}

    template <class... Args>
    void info(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::info, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void warning(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::warning, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void error(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::error, fmt::format(format, std::forward<Args>(args)...));
    }

    /// Counts an incident, and logs it as a warning unless its kind is past the log's rate limit.
    template <class... Args>
    void incident(Incident kind, fmt::format_string<Args...> format, Args&&... args) {
        if (count(kind)) write_incident(kind, fmt::format(format, std::forward<Args>(args)...));
    }
    [[nodiscard]] std::uint64_t incident_count(std::size_t kind) const {
        return incidents_[kind].total;
    }

private:
    struct IncidentCount {
        std::atomic<std::uint64_t> total{0};
        std::atomic<std::uint64_t> unlogged{0};
        /// One line in five seconds, in bursts of ten.
        RateLimiter lines{0.2, std::chrono::seconds{45}};
    };

    /// Returns whether to log this incident.
    bool count(Incident kind);
    void write_incident(Incident kind, std::string text);
    void write(LogLevel level, std::string_view text) const;

    Runtime& runtime_;
    std::array<IncidentCount, incident_names.size()> incidents_;
};

}  // namespace bitstep::host
