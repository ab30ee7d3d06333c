#include "bots/playable_demo.hpp"

#include <optional>

#include "bitstep/client.hpp"
#include "bots/event_printer.hpp"

namespace bitstep::cli {
namespace {

/// Reads the pending reports, and returns the match's result if one of them ends it.
Result<std::optional<std::string>> poll_match_result(Client& client) {
    std::optional<std::string> ending;
    while (client.next_notification({})) {
    }
    while (true) {
        const auto next = client.next_report({});
        if (!next && next.error().reason == "timeout") return ending;
        if (!next) return Error{next.error().message};
        if (next->report.closed) ending = "the world closed " + next->report.fault.str();
        if (next->report.result) ending = format_values(*next->report.result);
    }
}

Status play_one_match(const PlayableDemo& matches, const DemoSetup& setup, Client& client,
                      std::ostream& out) {
    BotGroup bots{*setup.game, matches.address};
    for (Seat seat = 1; seat < setup.seats; ++seat) {
        Status added = bots.add({.world = std::string{PlayableDemo::world}, .seat = seat});
        if (!added) return added;
    }
    std::optional<std::chrono::steady_clock::time_point> over_at;
    while (!matches.should_stop() && !(over_at && std::chrono::steady_clock::now() >= *over_at)) {
        if (Status played = bots.play_for(std::chrono::milliseconds{50}); !played) return played;
        const Result<std::optional<std::string>> ending = poll_match_result(client);
        if (!ending) return ending.error();
        if (!*ending || over_at) continue;
        out << "Match over: " << printable(**ending) << '\n' << std::flush;
        over_at = std::chrono::steady_clock::now() + matches.pause;
    }
    // The user may have closed the world already.
    static_cast<void>(client.close_world(PlayableDemo::world));
    return {};
}

}  // namespace

Status PlayableDemo::run(const DemoSetup& setup, std::ostream& out) const {
    while (!should_stop()) {
        Answer<Client> client = Client::connect(address);
        if (!client) return Error{client.error().message};
        const auto created =
            client->create_world(world, setup.scene, {Pacing::realtime, setup.seats});
        if (!created) return Error{created.error().message};
        const auto subscribed = client->subscribe(world, {.from_tick = 1, .events = false});
        if (!subscribed) return Error{subscribed.error().message};
        on_open();
        if (Status played = play_one_match(*this, setup, *client, out); !played) return played;
    }
    return {};
}

}  // namespace bitstep::cli
