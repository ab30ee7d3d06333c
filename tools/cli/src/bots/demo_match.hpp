#pragma once

#include <chrono>
#include <ostream>
#include <string>
#include <string_view>

#include "bitstep/client.hpp"
#include "bots/bot_group.hpp"
#include "bots/event_printer.hpp"
#include "bots/report_checker.hpp"

namespace bitstep::cli {

/// Plays one match of bots on a server, prints its events, and then checks its determinism.
/// Call the methods in the order of their declarations.
class DemoMatch {
public:
    static constexpr std::string_view world = "demo";
    /// Generous, so that the demo works on a busy machine.
    static constexpr std::chrono::seconds timeout{60};

    DemoMatch(const DemoSetup& setup, const std::string& address, Client client, std::ostream& out);

    /// Creates the world, and gives every seat to a bot.
    Status open();
    /// Plays until that tick, or until the game has a result.
    Status play_until(Tick tick);
    Status save();
    /// Closes the world, and waits until every client has the closing report.
    Status close();

    Status check_bots();
    Status check_restore();
    /// Returns the replay that it has verified.
    Result<Bytes> check_replay();

private:
    template <class Done>
    Status read_reports_until(Done done);
    void print_passed(std::string_view label, std::string_view text);

    const DemoSetup* setup_;
    std::ostream* out_;
    Client client_;
    BotGroup bots_;
    ReportChecker checker_;
    EventPrinter printer_;
    std::string replay_path_;
};

}  // namespace bitstep::cli
