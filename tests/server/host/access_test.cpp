// The token, tickets, and what a guest cannot do.
#include "rig.hpp"

namespace bitstep::test {

TEST_CASE("nothing works before a hello with the token") {
    Guarded rig;
    Client& client = rig.connect();
    for (const char* method :
         {"hello", "ping", "world_list", "world_state", "file_list", "upload"}) {
        CHECK(client.refusal(method) == "unauthorized");
    }
    for (const char* wrong :
         {"", "the-test-tokeN", " ", "the-test -token", "bt1.", "bt1.w.x.0.9.0"}) {
        CHECK(rig.hello_refusal(wrong) == "unauthorized");
    }
    CHECK(rig.guest(Guarded::token).call("world_list")["worlds"].size() == 2);
}

TEST_CASE("white space around a token or a ticket does not count") {
    Guarded rig;
    const std::string ticket = rig.ticket();
    rig.settings.token += "\r\n";
    rig.restart();
    for (const std::string& secret : {std::string{Guarded::token}, ticket}) {
        CHECK(rig.hello_refusal(secret) == "accepted");
        CHECK(rig.hello_refusal(" " + secret + "\n") == "accepted");
        CHECK(rig.connect({.token = " " + secret}).refusal("ping") == "accepted");
    }

    rig.stop();
    rig.settings.token = "\n";
    CHECK_FALSE(rig.start().ok());
}

TEST_CASE("a connection has a time to say hello, but only if there is a token") {
    Guarded rig;
    Client& silent = rig.connect();
    Client& known = rig.guest(Guarded::token);
    rig.runtime.advance(seconds{9});
    CHECK_FALSE(silent.wire.is_closed());
    rig.runtime.advance(seconds{1});
    CHECK(silent.received("closing").at(0)["reason"] == "hello_timeout");
    CHECK_FALSE(known.wire.is_closed());

    Rig open;
    Client& local = open.connect();
    open.runtime.advance(seconds{100});
    CHECK(local.call("hello", R"("token": "any")")["role"] == "owner");
}

TEST_CASE("a player's ticket is for one seat of one world") {
    Guarded rig;
    Client& player = rig.guest(rig.ticket(with("seat", 1)));
    CHECK(player.refusal("join", with("seat", 0) + w) == "forbidden");
    CHECK(player.call("join", w)["seat"] == 1);
    CHECK(player.refusal("input", with("seat", 0) + w) == "invalid_params");
    CHECK(player.refusal("input", w) == "accepted");
    CHECK(player.refusal("world_snapshot", w) == "accepted");

    for (const char* method :
         {"world_command", "world_step", "world_save", "world_close", "world_create",
          "world_restore", "ticket_issue", "world_kick", "file_list", "file_read", "file_delete"}) {
        CHECK(player.refusal(method, w) == "forbidden");
    }
    for (const char* method :
         {"world_state", "world_info", "world_snapshot", "subscribe", "join"}) {
        CHECK(player.refusal(method, R"("world": "other")") == "forbidden");
        CHECK(player.refusal(method, R"("world": "none")") == "forbidden");
    }
    const Json path = rig.owner().call("world_info", R"("world": "other")")["path"];
    CHECK(player.refusal("world_state", R"("path": )" + path.dump()) == "forbidden");
    CHECK(player.refusal("upload", R"("data": "AAAA")") == "no_desync");
    CHECK(player.call("world_list")["worlds"].size() == 1);
    CHECK_FALSE(player.call("world_info", w)["players"][0].contains("address"));
    CHECK(rig.owner().call("world_info", w)["players"][0].contains("address"));
}

TEST_CASE("an input in the peers' spelling meets the same checks as any other") {
    Guarded rig;
    Client& player = rig.guest(rig.ticket(with("seat", 1)));
    player.call("join", w);
    player.call("subscribe", with("frames", true) + w);
    const auto send = [](Client& client, const std::string& members) {
        client.wire.write(R"({"jsonrpc":"2.0","method":"input","params":{"world":)" + members +
                          "}}");
        client.pump();
    };
    send(rig.connect(), R"("w","buttons":1)");
    send(rig.guest(rig.ticket()), R"("w","buttons":2)");
    send(rig.owner(), R"("w","buttons":3)");
    for (const char* members : {R"("other")", R"("")", R"("w","tick":601)", R"("w","buttons":4)"}) {
        send(player, members);
    }
    rig.step();
    CHECK(rig.host->statistics().errors == 6);
    CHECK(player.received("input_refused").at(0)["tick"] == 601);
    CHECK(player.reports().at(0)["frame"]["inputs"] == parse(R"([{"seat": 1, "buttons": 4}])"));
}

TEST_CASE("a ticket does not resume another seat, even with its secret") {
    Guarded rig;
    const Json secret = rig.guest(rig.ticket(with("seat", 0))).call("join", w)["resume"];
    CHECK(rig.guest(rig.ticket(with("seat", 1))).refusal("join", with("resume", secret) + w) ==
          "wrong_resume");
}

TEST_CASE("a watcher watches and does not play") {
    Guarded rig;
    Client& watcher = rig.guest(rig.ticket());
    watcher.call("subscribe", w);
    rig.step(2);
    CHECK(ticks_of(watcher.reports()) == range(1, 2));
    CHECK(watcher.refusal("join", w) == "forbidden");
    CHECK(rig.owner().refusal("ticket_issue", with("seat", 2) + w) == "invalid_params");
}

TEST_CASE("a ticket with any character changed is refused") {
    Guarded rig;
    const std::string ticket = rig.ticket(with("seat", 0));
    for (std::size_t index = 0; index < ticket.size(); ++index) {
        std::string changed = ticket;
        changed[index] ^= 1;
        CHECK(rig.hello_refusal(changed) == "unauthorized");
    }
}

TEST_CASE("a ticket outlives a restart, but not its time, its token or its world") {
    Guarded rig;
    const std::string brief = rig.ticket(with("seconds", 5));
    const std::string ticket = rig.ticket();
    rig.restart();
    rig.runtime.advance(seconds{4});
    CHECK(rig.hello_refusal(brief) == "accepted");
    rig.runtime.advance(seconds{1});
    CHECK(rig.hello_refusal(brief) == "ticket_expired");

    rig.close_and_verify();
    rig.create();
    CHECK(rig.hello_refusal(ticket) == "unauthorized");

    const std::string fresh = rig.ticket();
    rig.settings.token = "another";
    rig.restart();
    CHECK(rig.hello_refusal(fresh) == "unauthorized");
}

TEST_CASE("no secret reaches the log or the disk") {
    Guarded rig;
    const std::string ticket = rig.ticket(with("seat", 0));
    const std::string secret = rig.guest(ticket).call("join", w)["resume"];
    rig.step();
    rig.stop();
    for (const std::string& hidden : {ticket, secret, std::string{Guarded::token}}) {
        CHECK_FALSE(rig.runtime.has_logged(hidden));
        for (const std::string& path : rig.disk.paths()) {
            CHECK(std::ranges::search(rig.disk.bytes(path), std::as_bytes(std::span{hidden}))
                      .empty());
        }
    }
}

}  // namespace bitstep::test
