#include "script.hpp"

namespace bitstep::test {

TEST_CASE("the pause before connecting again doubles up to a limit") {
    Script script;
    for (const int most : {100, 200, 400, 800, 1600, 1600}) {
        REQUIRE(script.update().connect);
        script.peer.disconnected(script.now, "refused");
        const PeerTime pause = script.update().wake_at - script.now;
        CHECK(pause >= milliseconds{most / 2});
        CHECK(pause <= milliseconds{most});
        script.now += pause;
    }
    CHECK(script.peer.status().problem == "refused");
}

TEST_CASE("a server that falls silent is given up after the time-out") {
    Script script;
    script.start();
    script.now = script.update().wake_at;
    CHECK(script.update().wake_at == script.now + PeerConfig{}.timeout);
    CHECK(script.requests("ping").size() == 1);
    script.now += PeerConfig{}.timeout;
    CHECK(script.update().disconnect);
    CHECK(script.state() == "connecting");
}

TEST_CASE("frames that arrive before the snapshot wait for it") {
    Script script;
    script.connect();
    script.report();
    const Bytes snapshot = save_snapshot(script.world);
    script.report();
    script.report();
    CHECK(script.state() == "loading");
    script.send_snapshot(snapshot);
    CHECK(script.state() == "catching_up");
    script.update();
    CHECK(script.state() == "in_sync");
    CHECK(script.peer.confirmed()->hash() == script.world.hash());
    REQUIRE(script.requests("report_hash").size() == 1);
    CHECK(script.requests("report_hash")[0].find("\"tick\":2") != std::string::npos);
}

TEST_CASE("a peer that is far behind steps a bounded number of ticks in one call") {
    Script script;
    script.start();
    for (int i = 0; i < 200; ++i) script.report();
    CHECK(script.update().wake_at == script.now);
    CHECK(script.state() == "catching_up");
    script.update();
    CHECK(script.peer.status().confirmed_tick == 200);
}

TEST_CASE("the state of a desync is sent again if its connection breaks") {
    Script script;
    script.start();
    script.report(1);
    script.update();
    CHECK(script.state() == "resyncing");
    script.peer.disconnected(script.now);
    script.connect();
    CHECK(script.requests("desync_report").size() == 2);
    CHECK(script.peer.status().desyncs == 1);
}

TEST_CASE("a message that makes no sense costs the connection and not the world") {
    Script script;
    script.start();
    const std::string report = R"({"jsonrpc":"2.0","method":"report","params":)";
    const std::string hash = R"("hash":"0123456789abcdef")";
    script.peer.receive(
        GENERATE_COPY(as<std::string>{}, "", "<html>", "[]", report + "{}}",
                      report + R"({"tick":9,)" + hash + "}}",
                      report + R"({"tick":1,"frame":{"tick":1,"inputs":3},)" + hash + "}}"),
        script.now);
    CHECK(script.update().disconnect);
    CHECK_FALSE(script.peer.status().problem.empty());

    script.connect();
    script.report();
    script.update();
    CHECK(script.state() == "in_sync");
    CHECK(script.requests("world_snapshot").size() == 1);
}

TEST_CASE("notifications of a later protocol are ignored") {
    Script script;
    script.start();
    script.peer.receive(R"({"jsonrpc":"2.0","method":"weather","params":{"tick":"x"}})",
                        script.now);
    CHECK_FALSE(script.update().disconnect);
}

TEST_CASE("a ticket that expires during the match is waited for, and not for ever") {
    Script script;
    script.start();
    script.peer.disconnected(script.now);
    script.open();
    script.refuse("ticket_expired");
    CHECK(script.state() == "connecting");
    CHECK(script.peer.status().reason == "ticket_expired");
    const PeerTime refused_at = script.now;

    SECTION("a fresh one is tried at once") {
        script.peer.set_token("fresh");
        script.connect();
        CHECK(script.now == refused_at);
        CHECK(script.requests("hello").back().find("fresh") != std::string::npos);
        CHECK(script.state() == "in_sync");
        CHECK(script.peer.status().reason.empty());
    }
    SECTION("so is one that comes while another is being refused") {
        script.peer.set_token("stale");
        script.open();
        script.peer.set_token("fresh");
        script.refuse("ticket_expired");
        script.connect();
        CHECK(script.now < refused_at + std::chrono::seconds{1});
    }
    SECTION("without one the peer fails") {
        script.open();
        CHECK(script.now == refused_at + PeerConfig{}.ticket_wait);
        script.refuse("ticket_expired");
        CHECK(script.peer.status().has_ended());
        CHECK(script.peer.status().reason == "ticket_expired");
    }
}

TEST_CASE("a peer that never got in fails at once, with the server's reason") {
    const std::string reason = GENERATE("ticket_expired", "unauthorized", "unknown_world");
    Script script;
    script.open();
    script.refuse(reason);
    CHECK(script.state() == "failed");
    CHECK(script.peer.status().reason == reason);
}

TEST_CASE("the server's last words are the problem of a lost connection") {
    Script script;
    script.start();
    script.peer.receive(R"({"jsonrpc":"2.0","method":"closing","params":{"message":"too slow"}})",
                        script.now);
    script.peer.disconnected(script.now);
    CHECK(script.peer.status().problem == "too slow");
}

TEST_CASE("before its world is loaded, a peer takes buttons and axes but no actions") {
    Peer peer{stock_games(), {.world = "w", .timeout = PeerTime::max()}};
    CHECK(peer.update(milliseconds{1}).wake_at > std::chrono::hours{1});
    CHECK(peer.set_input({.buttons = 1, .axes = {1}}));
    CHECK(peer.set_input({.axes = {position_max + 1}}).error().place == "/axes/0");
    CHECK(peer.set_input({.actions = {{"wave"}}}).error().place == "/actions");
    // A peer with no game can still fetch a module.
    CHECK(Peer({}, {.world = "w"}).set_input({}));
}

TEST_CASE("a damaged snapshot stops the peer with the reason") {
    Script script;
    script.connect();
    Bytes snapshot = save_snapshot(script.world);
    snapshot.back() ^= std::byte{1};
    script.send_snapshot(snapshot);
    CHECK(script.state() == "failed");
    CHECK(script.peer.status().problem.starts_with("the server's snapshot"));
}

TEST_CASE("bytes travel as standard base64") {
    const std::string text = "Man\xff\xfe";
    const auto bytes = std::as_bytes(std::span{text});
    const std::vector<std::string> expected{"", "TQ==", "TWE=", "TWFu", "TWFu/w==", "TWFu//4="};
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
        const std::string chunk =
            internal::with_piece(ObjectBuilder{}.field("eof", true), bytes.first(size), 0).text();
        CHECK(chunk == R"({"eof":true,"data":")" + expected[size] + R"(","offset":0})");
        Bytes back;
        CHECK(*internal::append_chunk(**json::parse(chunk), back));
        CHECK(back == Bytes(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size)));
    }
}

}  // namespace bitstep::test
