#pragma once

#include <chrono>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "bots/team.hpp"

namespace bitstep::cli {

/// Realtime matches under one name, one after another, in which bots leave seat 0 to a visitor.
struct OpenMatches {
    static constexpr std::string_view world = "demo";

    std::string address;
    /// How long a finished match stays on show.
    std::chrono::milliseconds pause{5000};
    /// Is called whenever a match can be joined.
    std::function<void()> on_open;
    /// Is asked many times a second.
    std::function<bool()> should_stop;

    /// Prints each match's result.
    Status run(const Stage& stage, std::ostream& out) const;
};

}  // namespace bitstep::cli
