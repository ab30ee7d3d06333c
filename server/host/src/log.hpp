#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "bitstep/host/runtime.hpp"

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

private:
    void write(LogLevel level, std::string_view text) const;

    Runtime& runtime_;
};

}  // namespace bitstep::host
