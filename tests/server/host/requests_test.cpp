// The envelope, the order of requests, and the limits of a connection.
#include "rig.hpp"

namespace bitstep::test {

TEST_CASE("what is no request gets the standard code, and the connection goes on") {
    Rig rig;
    Client& client = rig.connect();
    const std::vector<std::pair<std::string, int>> cases{
        {"{oops", -32700},
        {"\"\xff\"", -32700},
        {std::string(65, '[') + std::string(65, ']'), -32700},
        {"42", -32600},
        {"[]", -32600},
        {R"({"jsonrpc": "2.0", "id": 1, "method": "fly"})", -32601},
        {R"({"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"x": 1}})", -32602}};
    for (const auto& [message, code] : cases) {
        client.wire.write(message);
        client.pump();
        CHECK(client.inbox.back()["error"]["code"] == code);
    }
    CHECK(client.inbox.size() == cases.size());
    CHECK(client.call("hello")["games"][1]["name"] == "tally");
}

TEST_CASE("notifications and blank lines get no answer, even when they fail") {
    Rig rig;
    Client& client = rig.connect();
    client.notify("ping");
    client.notify("fly");
    client.notify("input", w);
    client.wire.write(" \r");
    client.wire.write(R"([{"jsonrpc": "2.0", "method": "ping"}])");
    client.call("ping");
    CHECK(client.inbox.size() == 1);
}

TEST_CASE("a batch runs in order and is answered as one array") {
    Rig rig;
    rig.create();
    Client& client = rig.connect();
    client.wire.write(R"([
        {"jsonrpc": "2.0", "method": "world_step", "params": {"world": "w", "ticks": 3}}, 7,
        {"jsonrpc": "2.0", "id": "b", "method": "world_state", "params": {"world": "w"}}])");
    client.pump();
    REQUIRE(client.inbox.size() == 1);
    Json answers = client.inbox[0];
    REQUIRE(answers.size() == 2);
    CHECK(answers[0]["error"]["code"] == -32600);
    CHECK(answers[1]["id"] == "b");
    CHECK(answers[1]["result"]["tick"] == 3);
}

TEST_CASE("a batch's answers are bounded") {
    Rig rig{{.unsent_bytes_max = 2000}};
    rig.create();
    Client& client = rig.connect();
    const Json request =
        parse(R"({"jsonrpc": "2.0", "id": 1, "method": "world_state", "params": {"world": "w"}})");
    client.wire.write(Json(std::vector<Json>(20, request)).dump());
    client.wire.write(Json(std::vector<Json>(host::batch_requests_max + 1, request)).dump());
    client.pump();
    CHECK(client.inbox[0].front().contains("result"));
    CHECK(client.inbox[0].back()["error"]["data"]["reason"] == "limit");
    CHECK(client.inbox[1]["error"]["code"] == -32600);
}

TEST_CASE("requests take effect in the order sent, however threads interleave") {
    const std::uint64_t seed = GENERATE(1, 2, 3, 4, 5);
    Rig rig{{}, seed};
    Client& client = rig.connect();
    client.send("world_create", with("scene", parse(yard)) + with("pacing", "manual") + w);
    client.send("world_step", with("ticks", 7) + w);
    client.send("world_save", with("name", "s") + w);
    client.send("world_restore", R"("world": "x", "name": "s", "pacing": "manual")");
    client.send("world_close", w);
    client.send("world_step", R"("world": "x")");
    const int last = client.send("world_list");
    client.pump();

    REQUIRE(client.inbox.size() == 7);
    for (int id = 1; id <= last; ++id) CHECK(client.inbox[id - 1]["id"] == id);
    Json worlds = client.reply(last)["result"]["worlds"];
    REQUIRE(worlds.size() == 1);
    CHECK(worlds[0]["tick"] == 8);
}

TEST_CASE("a client that has stopped sending still gets its answers") {
    Rig rig;
    rig.create();
    Client& client = rig.connect();
    const int id = client.send("world_step", with("ticks", 50) + w);
    client.wire.end_input();
    CHECK_FALSE(client.wire.is_closed());
    client.pump();
    CHECK(client.reply(id)["result"]["tick"] == 50);
    CHECK(client.wire.is_closed());
}

TEST_CASE("a one-shot connection gets one answer and no stream") {
    Rig rig{{.token = "secret"}};
    rig.create(R"("pacing": "manual", "seats": 1)");
    const auto post = [&rig](const char* method, const char* token) {
        Client& client = rig.connect({.one_shot = true, .token = token});
        client.send(method, w);
        client.wire.end_input();
        client.pump();
        CHECK(client.wire.is_closed());
        REQUIRE(client.inbox.size() == 1);
        return client.inbox[0];
    };
    CHECK(post("world_step", "secret")["result"]["tick"] == 1);
    CHECK(post("world_step", "wrong")["error"]["data"]["reason"] == "unauthorized");
    CHECK(post("subscribe", "secret")["error"]["data"]["reason"] == "needs_stream");
    CHECK(post("join", "secret")["error"]["data"]["reason"] == "needs_stream");
}

TEST_CASE("a message past the limit is refused by name, and the token raises the limit") {
    Rig rig{{.token = "secret"}};
    Client& client = rig.connect();
    const std::string padding(100'000, ' ');
    client.send("hello", padding);
    client.pump();
    Json error = client.inbox.back()["error"];
    CHECK(error["data"]["reason"] == "message_too_large");
    CHECK(error["message"].get<std::string>().find("4096 bytes before hello") != std::string::npos);

    client.call("hello", R"("token": "secret")");
    CHECK(client.refusal("ping", padding) == "accepted");
}

TEST_CASE("a flood from a client that does not read pauses its reading") {
    Rig rig{{.unsent_bytes_max = 4000}};
    Client& client = rig.connect();
    int sent = 0;
    for (; client.wire.is_reading() && sent < 100'000; ++sent) {
        client.send("ping", std::string(500, ' '));
        rig.runtime.run();
    }
    CHECK(sent < 1000);
    CHECK(client.wire.unsent_bytes() < 4000);

    client.pump();
    CHECK(client.inbox.size() == static_cast<std::size_t>(sent));
    CHECK(client.wire.is_reading());
}

TEST_CASE("a guest is held to its rate, and an owner is not") {
    Rig rig{{.token = "secret", .guest_requests_per_second = 20}};
    rig.create();
    Client& guest = rig.connect({.token = rig.owner().call("ticket_issue", w)["ticket"]});
    Client& owner = rig.connect({.token = "secret"});
    for (int count = 0; count < 100; ++count) {
        guest.send("ping");
        owner.send("ping");
    }
    guest.pump();
    owner.pump();
    CHECK(owner.inbox.size() == 100);
    CHECK(guest.inbox.size() == 21);
    rig.runtime.advance(seconds{2});
    guest.pump();
    CHECK(guest.inbox.size() == 61);
}

TEST_CASE("connections and worlds are limited, and come free again") {
    Rig rig{{.connections_max = 2, .worlds_max = 1}};
    rig.create();
    Client& second = rig.connect();
    Client& third = rig.connect();
    CHECK(third.received("closing").at(0)["reason"] == "too_many_connections");
    CHECK(third.ask("ping").is_null());
    third.wire.hang_up();
    CHECK(rig.host->statistics().connections == 2);
    second.wire.hang_up();
    CHECK(rig.connect().refusal("ping") == "accepted");

    const std::string other = R"("world": "x", "scene": {})";
    CHECK(rig.owner().refusal("world_create", other) == "limit");
    rig.close_and_verify();
    CHECK(rig.owner().refusal("world_create", other) == "accepted");
}

}  // namespace bitstep::test
