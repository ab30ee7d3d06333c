// A real peer and a real server, with actions that together are over the server's limits.
#include <string>
#include <vector>

#include "bitstep/client.hpp"
#include "bitstep/net/server.hpp"
#include "bitstep/tcp_peers.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace bitstep::test {
namespace {

struct ChatGame final : Game {
    ChatGame() : Game("chat", 1) {}
    ActionArg<Text> words = action_arg<Text>(action("say"), "words");
};

struct AppliedActions final : PeerListener {
    void on_tick(const World& /*world*/, const Frame& frame) override {
        for (const Input& input : frame.inputs) {
            actions.insert(actions.end(), input.actions.begin(), input.actions.end());
        }
    }
    std::vector<Action> actions;
};

}  // namespace

TEST_CASE("eight actions of 9 KB apply once and in order, on one connection") {
    const std::string pacing = GENERATE("realtime", "lockstep", "manual");
    const std::size_t message_limit = GENERATE(10U << 10, 64U << 10, 1U << 20);
    CAPTURE(pacing, message_limit);
    constexpr std::chrono::seconds longest_wait{60};
    const ChatGame game;
    const TempFolder data;
    net::ServerOptions options{.data_folder = data.path(), .threads = 1, .log_level = std::nullopt};
    options.settings.owner_message_bytes_max = message_limit;
    options.settings.seat_timeout = longest_wait;
    const auto server = net::Server::start(options, {&game});
    REQUIRE(server);
    const std::string address = net::to_string({.port = server->port()});
    Client owner = *Client::connect(address, "", longest_wait);
    REQUIRE(owner.call("world_create", R"({"world": "w", "scene": {"game": "chat"}, "seats": 1,
                                           "pacing": ")" +
                                           pacing + "\"}"));

    AppliedActions applied;
    Peer peer{{&game}, {.world = "w", .timeout = longest_wait}, &applied};
    TcpPeers network;
    REQUIRE(network.add(peer, address));
    const auto run_until = [&](const auto& is_done) {
        const auto deadline = std::chrono::steady_clock::now() + longest_wait;
        while (!is_done() && std::chrono::steady_clock::now() < deadline) {
            network.run_for(std::chrono::milliseconds{10});
            if (pacing == "manual") REQUIRE(owner.step("w"));
        }
    };
    run_until([&] { return peer.status().seat.has_value(); });

    Input input;
    for (char letter = 'a'; letter < 'i'; ++letter) {
        input.actions.push_back({"say", {{"words", std::string(9000, letter)}}});
    }
    REQUIRE(peer.set_input(input));
    run_until([&] { return applied.actions.size() + peer.status().actions_lost >= 8; });
    CAPTURE(peer.status().problem);
    CHECK((applied.actions == input.actions));
    CHECK(peer.status().actions_pending == 0);
    CHECK(peer.status().reconnects == 0);
}

}  // namespace bitstep::test
