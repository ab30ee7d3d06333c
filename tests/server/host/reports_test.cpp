// Stepping, subscribing, and readers that are slow.
#include "rig.hpp"

namespace bitstep::test {

TEST_CASE("a step is answered after its reports, and a close after the closing report") {
    Rig rig;
    rig.create();
    Client& client = rig.owner();
    CHECK(client.call("subscribe", w)["from_tick"] == 1);
    const Json stepped = rig.step(5);
    CHECK(client.inbox.end()[-2]["params"]["hash"] == stepped["hash"]);
    CHECK(client.reports()[3]["events"][0]["type"] == "overlap_begin");

    rig.close_and_verify();
    Json closing = client.inbox.end()[-2]["params"];
    CHECK(closing["closed"] == true);
    CHECK(closing["events"][0]["reason"] == "closed");
    CHECK(ticks_of(client.reports()) == Ticks{1, 2, 3, 4, 5, 5});
    CHECK(client.refusal("world_step", w) == "unknown_world");
}

TEST_CASE("a refused request names its place and changes nothing") {
    Rig rig;
    rig.create();
    Client& client = rig.owner();
    Json error = client.ask("world_command", w + R"(, "commands": [{"op": "destroy", "id": 1},
        {"op": "set", "id": 2, "position": [2000000, 0, 0]}])")["error"];
    CHECK(error["message"].get<std::string>().starts_with("/commands/1/position"));
    CHECK(client.refusal("world_step", with("ticks", -1) + w) == "invalid_params");
    CHECK(client.refusal("world_save", with("name", "../out") + w) == "invalid_params");
    CHECK(client.refusal("world_create", with("scene", Json::object()) + w) == "world_exists");
    CHECK(client.refusal("world_restore", R"("world": "x", "name": "no")") == "unknown_file");
    error = client.ask("world_create", R"("world": "x", "scene": {"tick_rate": 0})")["error"];
    CHECK(error["message"].get<std::string>().starts_with("/scene/tick_rate"));

    rig.step();
    CHECK(rig.state()["actors"].size() == 4);
    CHECK(rig.disk.paths().size() == 2);
    rig.create(R"("pacing": "realtime")", yard, "x");
    CHECK(client.refusal("world_step", R"("world": "x")") == "wrong_pacing");
}

TEST_CASE("a step stops at the first matching event, or at its limit") {
    Rig rig;
    rig.create();
    const std::string until = w + R"(, "until": {"type": "overlap_end", "channel": "zone"})";
    Json result = rig.owner().call("world_step", with("ticks", 5) + until);
    CHECK(result["tick"] == 5);
    CHECK(result["matched"] == false);
    result = rig.owner().call("world_step", until);
    CHECK(result["tick"] == 7);
    CHECK(result["matched"] == true);
    CHECK(result["events"][0]["reason"] == "separated");
}

TEST_CASE("subscribers who ask for the same thing share one message") {
    Rig rig;
    rig.create();
    Client& first = rig.connect();
    Client& second = rig.connect();
    Client& other = rig.connect();
    first.call("subscribe", with("state", true) + w);
    second.call("subscribe", with("state", true) + w);
    other.call("subscribe", w + R"(, "frames": true, "filter": {"type": "overlap_end"})");
    rig.step(7);
    CHECK(first.wire.read() == second.wire.read());

    std::vector<Json> reports = other.reports();
    CHECK(reports[3]["events"].empty());
    CHECK(reports[6]["events"].size() == 1);
    CHECK(reports[6]["frame"]["tick"] == 7);
    CHECK_FALSE(reports[6].contains("actors"));
}

TEST_CASE("subscribing again replaces, and unsubscribing ends") {
    Rig rig;
    rig.create();
    Client& client = rig.owner();
    client.call("subscribe", w);
    rig.step(2);
    client.call("subscribe", with("from_tick", 5) + w);
    rig.step(4);
    client.call("unsubscribe", w);
    rig.step();
    CHECK(ticks_of(client.reports()) == Ticks{1, 2, 5, 6});
}

TEST_CASE("the past joins the present with no gap or repeat while the world runs on") {
    const std::uint64_t seed = GENERATE(1, 2, 3);
    Rig rig{{.unsent_bytes_max = 100'000}, seed};
    rig.create(R"("pacing": "realtime")");
    const std::string view = with("frames", true) + w;
    Client& early = rig.connect();
    early.call("subscribe", view);
    rig.runtime.advance(seconds{7});

    Client& late = rig.connect();
    late.send("subscribe", with("from_tick", 3) + view);
    for (int round = 0; round < 30; ++round) {
        for (int task = 0; task < 3; ++task) rig.runtime.run_one();
        rig.runtime.hold(host::Pool::work);
        rig.runtime.advance(milliseconds{20});
        rig.runtime.release(host::Pool::work);
        if (round % 4 == 3) late.pump();
    }
    const std::vector<Json> all = early.reports();
    CHECK(ticks_of(all) == range(1, 760));
    CHECK(late.reports() == std::vector(all.begin() + 2, all.end()));
}

TEST_CASE("whoever is still catching up gets every report before a step's or a close's answer") {
    Rig rig;
    rig.create();
    rig.step(300);
    Client& caller = rig.connect();
    Client& other = rig.connect();
    rig.runtime.hold(host::Pool::work);
    CHECK(other.call("subscribe", with("from_tick", 0) + w)["from_tick"] == 1);
    caller.send("subscribe", with("from_tick", 1) + w);
    caller.send("world_step", w);
    CHECK(caller.ask("world_close", w).is_null());
    rig.runtime.release(host::Pool::work);

    Ticks expected = range(1, 301);
    expected.push_back(301);
    CHECK(ticks_of(caller.reports()) == expected);
    CHECK(caller.inbox.at(302)["id"] == 2);
    CHECK(caller.inbox.back()["id"] == 3);
    CHECK(other.reports() == caller.reports());
}

TEST_CASE("a world that closes first still sends its past and its closing report") {
    Rig rig;
    rig.create();
    rig.step(5);
    Client& late = rig.connect();
    rig.runtime.hold(host::Pool::work);
    late.call("subscribe", with("from_tick", 4) + w);
    rig.close_and_verify();
    rig.runtime.release(host::Pool::work);
    CHECK(ticks_of(late.reports()) == Ticks{4, 5, 5});
    CHECK(late.reports().back()["closed"] == true);
}

TEST_CASE("a slow reader is cut off, stalls nobody and resumes where it was") {
    Rig rig{{.unsent_bytes_max = 4000}};
    rig.create();
    Client& slow = rig.connect();
    slow.call("subscribe", w);
    CHECK(rig.step(200)["tick"] == 200);
    CHECK(slow.wire.is_closed());
    CHECK(slow.wire.unsent_bytes() < 4500);
    CHECK(slow.received("closing").at(0)["reason"] == "too_slow");
    CHECK(rig.host->statistics().count(host::Incident::slow_reader) == 1);

    const Tick reached = slow.reports().size();
    Client& back = rig.connect();
    back.call("subscribe", with("from_tick", reached + 1) + w);
    CHECK(ticks_of(back.reports()) == range(reached + 1, 200));
}

TEST_CASE("a step waits for its own slow caller") {
    Rig rig{{.unsent_bytes_max = 4000}};
    rig.create();
    Client& caller = rig.connect();
    caller.call("subscribe", w);
    const int id = caller.send("world_step", with("ticks", 200) + w);
    CHECK(rig.tick() < 20);
    CHECK(ticks_of(caller.reports()) == range(1, 200));
    CHECK(caller.reply(id)["result"]["tick"] == 200);
}

TEST_CASE("a huge step lets others work, and stops when its caller goes") {
    Rig rig;
    rig.create();
    Client& caller = rig.connect();
    Client& other = rig.connect();
    caller.send("world_step", with("ticks", 1'000'000'000) + w);
    other.send("world_state", w);
    for (int task = 0; task < 20; ++task) rig.runtime.run_one();
    CHECK(other.wire.read().size() == 1);

    // A client that has only stopped sending looks the same as one that has gone, until a write.
    caller.wire.end_input();
    rig.runtime.run_one();
    rig.runtime.stall(milliseconds{50});
    rig.runtime.run_one();
    CHECK(parse(*caller.wire.read().at(0))["method"] == "heartbeat");
    caller.wire.hang_up();
    CHECK(rig.tick() < 30);
}

TEST_CASE("a fault ends one world at its last whole tick, and the others go on") {
    Rig rig;
    rig.create(R"("pacing": "manual", "seats": 1)", R"({"game": "tally", "vars": {"fail_at": 4}})");
    rig.create(R"("pacing": "realtime")", yard, "other");
    Client& client = rig.owner();
    Client& player = rig.connect();
    player.call("join", w);
    client.call("subscribe", w);
    CHECK(client.refusal("world_step", with("ticks", 10) + w) == "world_faulted");
    CHECK(ticks_of(client.reports()) == Ticks{1, 2, 3, 3});
    CHECK(client.reports().back()["fault"] == "planted\nfault");
    CHECK(player.received("world_closed").at(0)["tick"] == 3);
    CHECK(player.refusal("input", w) == "world_faulted");
    CHECK(rig.runtime.has_logged("planted\\x0afault"));
    CHECK(client.call("world_info", w)["status"] == "faulted");
    CHECK(rig.state()["hash"] == client.reports()[2]["hash"]);

    rig.runtime.advance(seconds{1});
    CHECK(client.call("world_info", R"("world": "other")")["tick"] == 100);
    rig.close_and_verify();
    CHECK(client.reports().size() == 4);
}

TEST_CASE("the watchdog names a tick that does not end, once") {
    Rig rig;
    rig.create(R"("pacing": "manual")", R"({"game": "tally"})");
    rig.tally.on_tick = [&rig] {
        rig.host->run_watchdog();
        const std::size_t lines = rig.runtime.log_lines().size();
        rig.runtime.stall(seconds{6});
        rig.host->run_watchdog();
        rig.host->run_watchdog();
        CHECK(rig.runtime.log_lines().size() == lines + 1);
        CHECK(rig.host->statistics().stuck_worlds == 1);
    };
    rig.step();
    CHECK(rig.runtime.has_logged("world 'w' is stuck: tick 1"));
    CHECK(rig.host->statistics().stuck_worlds == 0);
    CHECK(rig.host->statistics().tick_time.counts.back() == 1);
}

TEST_CASE("the past is not read for a subscription that was replaced, or whose client has gone") {
    Rig rig;
    rig.create();
    rig.step(5);
    int opened = 0;
    rig.disk.fail_when([&opened](std::string_view operation, const std::string&) {
        if (operation == "open") ++opened;
        return false;
    });
    Client& eager = rig.connect();
    Client& gone = rig.connect();
    rig.runtime.hold(host::Pool::work);
    for (int count = 0; count < 50; ++count) eager.call("subscribe", with("from_tick", 1) + w);
    gone.call("subscribe", with("from_tick", 1) + w);
    gone.wire.hang_up();
    rig.runtime.release(host::Pool::work);
    CHECK(ticks_of(eager.reports()) == range(1, 5));
    CHECK(opened == 1);
}

TEST_CASE("the limit of commands counts all that wait for a tick") {
    Rig rig{{.tick_commands_max = 3}};
    rig.create();
    const std::string two =
        w + R"(, "commands": [{"op": "destroy", "id": 1}, {"op": "destroy", "id": 2}])";
    CHECK(rig.owner().refusal("world_command", two) == "accepted");
    CHECK(rig.owner().refusal("world_command", two) == "limit");
    rig.step();
    CHECK(rig.owner().refusal("world_command", two) == "accepted");
}

TEST_CASE("a large answer does not make a subscriber too slow, but unread reports behind it do") {
    Rig rig{{.unsent_bytes_max = 400}};
    rig.create();
    Client& client = rig.connect();
    client.call("subscribe", w);
    client.send("world_state", w);
    rig.runtime.run();
    REQUIRE(client.wire.unsent_bytes() > 400);
    rig.step(2);
    CHECK_FALSE(client.wire.is_closed());
    rig.step(20);
    CHECK(client.received("closing").at(0)["reason"] == "too_slow");
}

TEST_CASE("a subscriber of a world that is behind its clock needs no worker") {
    Rig rig;
    rig.create(R"("pacing": "realtime")");
    Client& client = rig.connect();
    rig.runtime.hold(host::Pool::work);
    const int id = client.send("subscribe", w);
    rig.runtime.stall(milliseconds{200});
    client.pump();
    const Tick first = client.reply(id)["result"]["from_tick"];
    CHECK(first < 20);
    CHECK(ticks_of(client.reports()) == range(first, 20));
}

}  // namespace bitstep::test
