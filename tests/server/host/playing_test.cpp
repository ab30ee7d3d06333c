// Pacing, seats and inputs.
#include <set>
#include <utility>

#include "rig.hpp"

namespace bitstep::test {
namespace {

constexpr const char* tally_scene = R"({"game": "tally", "tick_rate": 100})";

/// A world of two seats, whose owner follows its frames.
struct Table : Rig {
    explicit Table(const char* pacing, const char* scene = yard) {
        create(with("pacing", pacing) + R"("seats": 2)", scene);
        owner().call("subscribe", with("frames", true) + w);
    }

    Client& player() {
        Client& client = connect();
        secrets.push_back(client.call("join", w)["resume"]);
        return client;
    }
    /// Saves the world and puts a lockstep one in its place.
    void restore(std::string_view options) {
        owner().call("world_save", with("name", "s") + w);
        close_and_verify();
        owner().call("world_restore",
                     with("name", "s") + with("pacing", "lockstep") + std::string{options} + w);
    }
    Json frame(Tick number) { return owner().reports().at(number - 1)["frame"]; }

    std::vector<Json> secrets;
};

void send_inputs(Client& player, Tick first, Tick last) {
    for (const Tick tick : range(first, last)) player.notify("input", with("tick", tick) + w);
}

std::string adding(int amount) {
    return w + R"(, "actions": [{"name": "add", "args": {"amount": )" + std::to_string(amount) +
           "}}]";
}

}  // namespace

TEST_CASE("worlds that start at odd moments tick in a few groups, and none of them early") {
    Rig rig;
    constexpr int worlds = 40;
    constexpr std::chrono::microseconds gap{250};
    for (int index = 0; index < worlds; ++index) {
        rig.create(R"("pacing": "realtime")", R"({"tick_rate": 50})", std::to_string(index));
        rig.runtime.advance(gap);
    }
    std::set<std::uint64_t> counts;
    for (int step = 0; step < 100; ++step) {
        // Only the worlds that were made a whole period ago can have ticked.
        const std::uint64_t ticks = rig.host->statistics().ticks;
        CHECK(std::cmp_less_equal(ticks, std::max(0, step - 39)));
        counts.insert(ticks);
        rig.runtime.advance(gap);
    }
    CHECK(*counts.rbegin() == worlds);
    CHECK(counts.size() <= 7);
}

TEST_CASE("realtime ticks do not drift") {
    Rig rig;
    rig.create(R"("pacing": "realtime")", R"({"tick_rate": 7})");
    for (int round = 0; round < 1000; ++round) {
        rig.runtime.stall(milliseconds{33});
        rig.runtime.advance(milliseconds{67});
    }
    CHECK(rig.tick() == 700);
    CHECK(rig.host->statistics().ticks_lost == 0);
}

TEST_CASE("a world that falls behind catches up a little, and forgets the rest") {
    Table table{"realtime"};
    table.runtime.stall(milliseconds{200});
    table.runtime.run();
    CHECK(table.tick() == 20);
    table.runtime.stall(seconds{10});
    table.runtime.run();
    const Tick reached = table.tick();
    CHECK(reached == 46);
    CHECK(table.host->statistics().ticks_lost == 1020 - reached);
    table.runtime.advance(seconds{1});
    CHECK(ticks_of(table.owner().reports()) == range(1, reached + 100));
}

TEST_CASE("in realtime an input is held, and a late one applies at the next tick") {
    Table table{"realtime"};
    Client& player = table.player();
    table.runtime.advance(milliseconds{100});
    CHECK(player.call("input", w + R"(, "tick": 3, "axes": [1])")["tick"] == 11);
    table.runtime.advance(milliseconds{50});
    CHECK(table.state()["actors"][2]["position"][0] == 5);
    table.close_and_verify();
}

TEST_CASE("lockstep waits for all seats and every input, and never outruns its rate") {
    Table table{"lockstep"};
    Client& fast = table.player();
    send_inputs(fast, 1, 20);
    table.runtime.advance(seconds{60});
    CHECK(table.owner().call("world_info", w)["status"] == "waiting");

    Client& slow = table.player();
    send_inputs(slow, 2, 20);
    table.runtime.advance(seconds{9});
    CHECK(table.tick() == 0);
    CHECK(slow.call("input", w)["tick"] == 1);
    CHECK(table.tick() == 1);
    table.runtime.advance(milliseconds{100});
    CHECK(table.tick() == 11);
    table.runtime.advance(seconds{1});
    CHECK(table.tick() == 20);
    CHECK(slow.refusal("input", with("tick", 5) + with("buttons", 1) + w) == "too_late");
    table.close_and_verify();
}

TEST_CASE("a player who holds up lockstep is named and dropped") {
    Table table{"lockstep"};
    Client& active = table.player();
    Client& silent = table.player();
    send_inputs(active, 1, 10);
    send_inputs(silent, 1, 2);
    table.runtime.advance(seconds{10});
    CHECK(table.tick() == 2);
    table.runtime.advance(seconds{1});
    CHECK(table.tick() == 10);

    const Json notice = parse(R"({"world": "w", "seat": 1, "reason": "timeout", "tick": 3})");
    for (Client* client : {&active, &silent, &table.owner()}) {
        CHECK(client->received("player_dropped") == std::vector<Json>(1, notice));
    }
    CHECK(table.frame(3)["leaves"] == parse(R"([{"seat": 1, "reason": "timeout"}])"));
    CHECK(silent.refusal("input", w) == "not_seated");
    CHECK(silent.refusal("join", with("resume", table.secrets[1]) + w) == "wrong_resume");
}

TEST_CASE("those who come and go before lockstep starts leave no trace") {
    Table table{"lockstep"};
    table.player().call("leave", w);
    for (Client* player : {&table.connect(), &table.connect()}) {
        CHECK(player->call("join", w)["next_tick"] == 1);
        send_inputs(*player, 1, 1);
    }
    table.runtime.advance(seconds{1});
    CHECK(table.frame(1)["joins"].size() == 2);
    CHECK_FALSE(table.frame(1).contains("leaves"));
}

TEST_CASE("a late joiner of lockstep can say from when it is awaited") {
    Table table{"lockstep"};
    Client& stayer = table.player();
    Client& leaver = table.player();
    send_inputs(stayer, 1, 100);
    send_inputs(leaver, 1, 1);
    table.runtime.advance(milliseconds{10});
    leaver.call("leave", w);
    table.runtime.advance(milliseconds{10});
    CHECK(table.connect().call("join", with("tick", 30) + w)["next_tick"] == 30);
    table.runtime.advance(seconds{1});
    CHECK(table.tick() == 29);
}

TEST_CASE("only the resume secret takes a seat, also from an open connection") {
    Table table{"manual"};
    Client& first = table.player();
    Client& old = table.player();
    old.call("input", with("tick", 2) + w);
    Client& back = table.connect();
    CHECK(first.refusal("join", w) == "already_seated");
    CHECK(back.refusal("join", w) == "world_full");
    CHECK(back.refusal("join", with("seat", 1) + w) == "seat_taken");
    CHECK(back.refusal("join", with("resume", "") + w) == "wrong_resume");
    CHECK(back.refusal("join", with("seat", 0) + with("resume", table.secrets[1]) + w) ==
          "wrong_resume");
    CHECK(old.received("seat_lost").empty());

    Json resumed = back.call("join", with("resume", table.secrets[1]) + w);
    CHECK(resumed["seat"] == 1);
    CHECK(resumed["queued"] == 1);
    CHECK(old.received("seat_lost").size() == 1);
    CHECK(old.refusal("input", w) == "not_seated");
    old.wire.hang_up();
    table.runtime.advance(seconds{60});
    table.step(2);
    CHECK(table.frame(1)["joins"].size() == 2);
    CHECK(table.frame(2)["inputs"][0]["seat"] == 1);
}

TEST_CASE("a seat whose connection has gone is kept for a while, and then dropped") {
    Table table{"realtime"};
    table.player().wire.hang_up();
    table.runtime.advance(seconds{9});
    CHECK(table.owner().call("world_info", w)["players"] ==
          parse(R"([{"seat": 0, "connected": false}])"));
    table.runtime.advance(seconds{2});
    const Tick dropped = table.owner().received("player_dropped").at(0)["tick"];
    CHECK(table.frame(dropped)["leaves"][0]["reason"] == "disconnected");
}

TEST_CASE("a seat that is left and taken within a tick is joined a tick later") {
    Table table{"manual"};
    Client& first = table.player();
    first.call("input", with("buttons", 1) + w);
    first.call("leave", w);
    table.player().call("leave", w);
    Client& last = table.connect();
    CHECK(last.call("join", w + R"(, "data": {"name": "Zoë"})")["next_tick"] == 2);
    CHECK(last.call("input", w)["tick"] == 2);
    table.step(2);
    CHECK(table.frame(1) == parse(R"({"tick": 1, "joins": [{"seat": 0}],
                                      "leaves": [{"seat": 0, "reason": "left"}]})"));
    CHECK(table.frame(2)["joins"][0]["data"]["name"] == "Zoë");
    for (const Json& report : table.owner().reports()) CHECK(report["events"].empty());
    CHECK(table.connect().refusal("join", w + R"(, "data": {"speed": 9})") == "invalid_params");
}

TEST_CASE("an input that is sent again applies once, and different ones all apply") {
    Table table{"manual", tally_scene};
    Client& old = table.player();
    old.call("input", with("tick", 2) + adding(1));
    old.call("input", with("tick", 2) + adding(10));
    old.call("input", with("tick", 5) + adding(100));
    table.step(3);

    Client& back = table.connect();
    back.call("join", with("resume", table.secrets[0]) + w);
    CHECK(back.call("input", with("tick", 2) + adding(1))["tick"] == 2);
    CHECK(back.call("input", with("tick", 2) + adding(10))["tick"] == 2);
    CHECK(back.call("input", with("tick", 5) + adding(100))["tick"] == 5);
    table.step(5);
    CHECK(table.state()["vars"]["total"] == 111);
    CHECK(table.frame(2)["inputs"][1]["actions"][0]["args"]["amount"] == 10);
}

TEST_CASE("inputs are checked and bounded when they come, so that no frame is refused") {
    Table table{"manual", tally_scene};
    Client& player = table.player();
    CHECK(player.refusal("input", with("tick", 600) + w) == "accepted");
    CHECK(player.refusal("input", with("tick", 601) + w) == "too_early");
    CHECK(player.refusal("input", w + R"(, "actions": [{"name": "fly"}])") == "invalid_params");
    CHECK(player.refusal("input", w + R"(, "axes": [1e9])") == "invalid_params");
    for (std::size_t count = 0; count <= actions_max; ++count) player.notify("input", adding(1));
    CHECK(player.received("input_refused").at(0)["reason"] == "limit");

    const std::string large = w + std::string(60'000, ' ');
    CHECK(player.refusal("input", with("tick", 600) + with("buttons", 1) + large) == "accepted");
    CHECK(player.refusal("input", with("tick", 600) + adding(1) + std::string(10'000, ' ')) ==
          "limit");
    Tick tick = 2;
    while (player.refusal("input", with("tick", tick) + large) == "accepted") ++tick;
    CHECK(tick < 20);
    table.step();
    CHECK(table.state()["vars"]["total"] == actions_max);
}

TEST_CASE("a restored world's seats are claimed with no join, or time out") {
    Table table{"manual"};
    table.player();
    table.player();
    table.step(3);
    table.restore("");

    Client& player = table.connect();
    player.call("subscribe", with("frames", true) + w);
    CHECK(player.call("join", with("seat", 1) + w)["next_tick"] == 4);
    send_inputs(player, 4, 4);
    table.runtime.advance(seconds{11});
    Json frame = player.reports().at(0)["frame"];
    CHECK_FALSE(frame.contains("joins"));
    CHECK(frame["leaves"] == parse(R"([{"seat": 0, "reason": "disconnected"}])"));
    table.close_and_verify();
}

TEST_CASE("a finished match reports its result") {
    Table table{"manual", R"({"game": "tally", "vars": {"finish_at": 2}})"};
    Client& player = table.player();
    player.call("input", adding(7));
    table.step(4);
    const Json result = parse(R"({"total": 7})");
    REQUIRE(player.received("finished").size() == 1);
    CHECK(player.received("finished")[0]["result"] == result);
    CHECK(table.owner().call("world_list")["worlds"][0]["result"] == result);
    CHECK(table.owner().call("world_close", w)["result"] == result);
}

TEST_CASE("a world that nobody uses is closed") {
    Rig rig{{.abandon_timeout = seconds{30}}};
    rig.create();
    Client& watcher = rig.connect();
    watcher.call("subscribe", w);
    rig.runtime.advance(seconds{100});
    watcher.wire.hang_up();
    rig.runtime.advance(seconds{29});
    rig.step();
    rig.runtime.advance(seconds{29});
    const std::string path = rig.owner().call("world_info", w)["path"];
    rig.runtime.advance(seconds{1});
    CHECK(rig.owner().call("world_list")["worlds"].empty());
    CHECK(rig.verify_file(path).outcome() == Verification::Outcome::passed);
}

TEST_CASE("an input that goes back to an earlier one of its tick is no repeat") {
    Table table{"manual"};
    Client& player = table.player();
    const Tick closed = GENERATE(0, 3);
    table.step(closed);
    for (const int axis : {1, 0, 1, 1}) {
        const std::string input = with("tick", 1) + with("axes", Json::array({axis})) + w;
        CHECK(player.call("input", input)["tick"] == closed + 1);
    }
    table.step();
    CHECK(table.frame(closed + 1)["inputs"].size() == 3);
    CHECK(table.state()["actors"][2]["position"][0] == 1);
}

TEST_CASE("a burst past the limit of bytes keeps its presses and its last input") {
    Table table{"manual"};
    Client& player = table.player();
    const std::string padded = w + std::string(4000, ' ');
    for (int count = 0; count < 50; ++count) {
        player.call("input", with("buttons", count == 40 ? 5 : 1) + padded);
    }
    player.call("input", R"("buttons": 1, "axes": [1], )" + padded);
    table.step();
    const Json inputs = table.frame(1)["inputs"];
    CHECK(inputs.size() < 20);
    CHECK(inputs.end()[-2]["buttons"] == 5);
    CHECK(inputs.back()["buttons"] == 1);
    CHECK(table.state()["actors"][2]["position"][0] == 1);
    table.close_and_verify();
}

TEST_CASE("restored lockstep waits for the seats that were asked for, unless they timed out") {
    Table table{"manual"};
    table.player();
    table.step();
    table.restore(with("seats", 2));
    if (GENERATE(true, false)) table.restart();
    if (GENERATE(true, false)) send_inputs(table.player(), 2, 2);
    table.runtime.advance(seconds{60});
    CHECK(table.tick() == 1);

    Client& second = table.connect();
    second.call("join", with("seat", 1) + w);
    send_inputs(second, 2, 2);
    table.runtime.advance(seconds{1});
    CHECK(table.tick() == 2);
}

TEST_CASE("a restored world's occupied seats can be claimed beyond its number of seats") {
    Table table{"manual"};
    table.player();
    table.player();
    table.step();
    table.restore(with("seats", 0));
    CHECK(table.connect().call("join", with("seat", 1) + w)["seat"] == 1);
    CHECK(table.connect().call("join", w)["seat"] == 0);
    CHECK(table.connect().refusal("join", w) == "world_full");
}

}  // namespace bitstep::test
