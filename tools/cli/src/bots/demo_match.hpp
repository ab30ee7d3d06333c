#pragma once

#include <chrono>
#include <ostream>
#include <string>
#include <string_view>

#include "bitstep/client.hpp"
#include "bots/commentary.hpp"
#include "bots/team.hpp"
#include "bots/validator.hpp"

namespace bitstep::cli {

/// One match of bots on a server, told as it goes, and then checked in every way there is.
/// Call the steps in the order in which they stand.
class DemoMatch {
public:
    static constexpr std::string_view world = "demo";
    /// For every time-out, since a demo should work on a machine that is busy.
    static constexpr std::chrono::seconds patience{60};

    DemoMatch(const Stage& stage, const std::string& address, Client client, std::ostream& out);

    /// Creates the world, and gives every seat to a bot.
    Status open();
    /// Plays until that tick, or until the game has a result.
    Status play_until(Tick tick);
    Status save();
    /// Closes the world, and waits until everyone has heard.
    Status close();

    Status check_bots();
    Status check_restore();
    /// Returns the replay that it has verified.
    Result<Bytes> check_replay();

private:
    template <class Done>
    Status follow_until(Done done);
    void conclude(std::string_view label, std::string_view text);

    const Stage* stage_;
    std::ostream* out_;
    Client client_;
    Team team_;
    Validator validator_;
    Commentary commentary_;
    std::string replay_path_;
};

}  // namespace bitstep::cli
