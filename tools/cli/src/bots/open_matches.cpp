#include "bots/open_matches.hpp"

#include <optional>

#include "bitstep/client.hpp"
#include "bots/commentary.hpp"

namespace bitstep::cli {
namespace {

/// Takes the reports that have come, and says how the match ended if one of them does.
Result<std::optional<std::string>> take_ending(Client& client) {
    std::optional<std::string> ending;
    while (client.next_notification({})) {
    }
    while (true) {
        const auto next = client.next_report({});
        if (!next && next.error().reason == "timeout") return ending;
        if (!next) return Error{next.error().message};
        if (next->report.closed) ending = "the world closed " + next->report.fault.str();
        if (next->report.result) ending = in_words(*next->report.result);
    }
}

Status play_open_match(const OpenMatches& matches, const Stage& stage, Client& client,
                       std::ostream& out) {
    Team team{*stage.game, matches.address};
    for (Seat seat = 1; seat < stage.seats; ++seat) {
        Status added = team.add({.world = std::string{OpenMatches::world}, .seat = seat});
        if (!added) return added;
    }
    std::optional<std::chrono::steady_clock::time_point> over_at;
    while (!matches.should_stop() && !(over_at && std::chrono::steady_clock::now() >= *over_at)) {
        if (Status played = team.play_for(std::chrono::milliseconds{50}); !played) return played;
        const Result<std::optional<std::string>> ending = take_ending(client);
        if (!ending) return ending.error();
        if (!*ending || over_at) continue;
        out << "Match over: " << printable(**ending) << '\n' << std::flush;
        over_at = std::chrono::steady_clock::now() + matches.pause;
    }
    // A visitor may have closed it already.
    static_cast<void>(client.close_world(OpenMatches::world));
    return {};
}

}  // namespace

Status OpenMatches::run(const Stage& stage, std::ostream& out) const {
    while (!should_stop()) {
        Answer<Client> client = Client::connect(address);
        if (!client) return Error{client.error().message};
        const auto created =
            client->create_world(world, stage.scene, {Pacing::realtime, stage.seats});
        if (!created) return Error{created.error().message};
        const auto subscribed = client->subscribe(world, {.from_tick = 1, .events = false});
        if (!subscribed) return Error{subscribed.error().message};
        on_open();
        if (Status played = play_open_match(*this, stage, *client, out); !played) return played;
    }
    return {};
}

}  // namespace bitstep::cli
