// Restarts, crashes, power failures and disks that fail.
#include <new>

#include "bitstep/games.hpp"
#include "bitstep/replays/match.hpp"
#include "rig.hpp"

namespace bitstep::test {
namespace {

using Found = Verification::Outcome;

FakeDisk::Fault failing(std::string wanted, std::string path_start = "") {
    return [wanted = std::move(wanted), start = std::move(path_start)](std::string_view operation,
                                                                       const std::string& path) {
        return operation == wanted && path.starts_with(start);
    };
}

/// Sends, all at once, a whole life of a world that uses every kind of file.
void send_life(Client& client) {
    client.send("world_create",
                with("scene", parse(yard)) + R"("pacing": "manual", "seats": 1, )" + w);
    client.send("subscribe", w);
    client.send("join", w);
    for (int round = 0; round < 2; ++round) {
        client.send("input", w + R"(, "axes": [1])");
        client.send("world_step", with("ticks", 3) + w);
        client.send("world_save", with("name", "s") + w);
    }
    client.send("world_state", with("tick", 2) + w);
    client.send("file_list");
}

/// Checks that a new server has all that `client` was told, and nothing that is damaged.
void check_nothing_lost(Rig& rig, Client& client) {
    const std::vector<Json> reports = client.reports();
    rig.disk.fail_when({});
    rig.restart();
    CHECK(rig.disk.paths("set-aside/").empty());

    const Json joined = client.reply(3);
    if (joined.contains("result") && rig.disk.has("worlds/w.json")) {
        CHECK(rig.connect().refusal("join", with("resume", joined["result"]["resume"]) + w) ==
              "accepted");
    }
    if (rig.disk.has("worlds/w.json")) rig.close_and_verify();
    for (const Json& report : reports) {
        const std::string source = R"("path": "replays/w.1.replay")";
        CHECK(rig.owner().call("world_state", with("tick", report["tick"]) + source)["hash"] ==
              report["hash"]);
    }
    const bool was_saved = client.reply(6).contains("result") || client.reply(9).contains("result");
    CHECK((rig.disk.has("saves/s.snapshot") || !was_saved));
    for (const std::string& path : rig.disk.paths("replays/")) {
        CHECK(rig.verify_file(path).outcome() != Found::unusable);
    }
    for (const std::string& path : rig.disk.paths("saves/")) {
        CHECK(rig.verify_file(path).outcome() == Found::passed);
    }
}

bool appends_lack_memory(std::string_view operation, const std::string& /*path*/) {
    if (operation == "append") throw std::bad_alloc{};
    return false;
}

}  // namespace

TEST_CASE("a world resumes after a shutdown or a kill, with its pacing, seats and secrets") {
    Rig rig;
    rig.create(R"("pacing": "lockstep", "seats": 1)");
    Client& player = rig.connect();
    const Json secret = player.call("join", w)["resume"];
    player.call("input", w + R"(, "axes": [1])");
    rig.runtime.advance(seconds{1});
    const Json before = rig.state();
    if (GENERATE(true, false)) {
        rig.stop();
        CHECK(player.received("closing").at(0)["reason"] == "shutdown");
        rig.disk.lose_power();
    }
    rig.restart();
    CHECK(rig.state() == before);

    Client& back = rig.connect();
    CHECK(back.refusal("join", w) == "world_full");
    Json seat = back.call("join", with("resume", secret) + w);
    CHECK(seat["pacing"] == "lockstep");
    CHECK(seat["next_tick"] == 2);
    back.call("input", w + R"(, "axes": [1])");
    rig.runtime.advance(seconds{1});
    CHECK(rig.state()["actors"][2]["position"][0] == 2);
    CHECK(rig.verify_file(rig.close_and_verify()).ticks == 2);
}

TEST_CASE("joins and leaves that were answered, but in no frame yet, outlive a kill") {
    Rig rig;
    rig.create(R"("pacing": "manual", "seats": 1)");
    Client& first = rig.connect();
    first.call("join", w);
    rig.step();
    first.call("leave", w);
    rig.connect().call("join", w + R"(, "data": {"name": "second"})");
    rig.restart();
    rig.owner().call("subscribe", with("frames", true) + w);
    rig.step(2);
    std::vector<Json> reports = rig.owner().reports();
    CHECK(reports[0]["frame"]["leaves"].size() == 1);
    CHECK(reports[1]["frame"]["joins"][0]["data"]["name"] == "second");
}

TEST_CASE("a kill after any task loses nothing that was reported") {
    for (int tasks = 0;; ++tasks) {
        CAPTURE(tasks);
        Rig rig{{}, static_cast<std::uint64_t>(tasks)};
        Client& client = rig.connect();
        send_life(client);
        client.send("world_close", w);
        int done = 0;
        while (done < tasks && rig.runtime.run_one()) ++done;
        rig.kill();
        check_nothing_lost(rig, client);
        if (done < tasks) break;
    }
}

TEST_CASE("each disk operation can fail, once or for good, and nothing reported is lost") {
    const bool for_good = GENERATE(false, true);
    for (int doomed = 0;; ++doomed) {
        CAPTURE(for_good, doomed);
        Rig rig{{}, static_cast<std::uint64_t>(doomed)};
        int count = 0;
        rig.disk.fail_when([&](std::string_view, const std::string&) {
            const int number = count++;
            return for_good ? number >= doomed : number == doomed;
        });
        Client& client = rig.connect();
        send_life(client);
        rig.runtime.advance(seconds{2});
        if (doomed % 2 == 0) client.send("world_close", w);
        const int last = client.send("ping");
        client.pump();
        for (int id = 1; id <= last; ++id) CHECK(client.reply(id).is_object());
        const bool has_failed = count > doomed;
        check_nothing_lost(rig, client);
        if (!has_failed && doomed % 2 == 0) break;
    }
}

TEST_CASE("each disk operation of a start can fail, and the world can still be had") {
    for (int doomed = 0;; ++doomed) {
        CAPTURE(doomed);
        Rig rig;
        rig.create();
        const Json hash = rig.step(5)["hash"];
        rig.kill();
        int count = 0;
        rig.disk.fail_when([&](std::string_view, const std::string&) { return count++ == doomed; });
        const bool has_started = rig.start().ok();
        rig.disk.fail_when({});
        if (count <= doomed) break;

        CHECK(rig.disk.paths("set-aside/").empty());
        has_started ? rig.runtime.advance(seconds{1}) : rig.restart();
        CHECK(rig.state()["hash"] == hash);
    }
}

TEST_CASE("a failing disk stops its world with a report, and the next start resumes it") {
    const std::string operation = GENERATE("append", "sync");
    Rig rig;
    rig.create(R"("pacing": "realtime")");
    rig.create(R"("pacing": "realtime")", yard, "other");
    Client& client = rig.owner();
    client.call("subscribe", w);
    rig.runtime.advance(milliseconds{50});
    rig.disk.fail_when(failing(operation, "replays/w."));
    rig.runtime.advance(seconds{2});

    const std::vector<Json> reports = client.reports();
    CHECK(reports.back()["fault"].get<std::string>().find(FakeDisk::failure) != std::string::npos);
    CHECK(reports.back()["hash"] == reports.end()[-2]["hash"]);
    CHECK(client.call("world_info", w)["status"] == "stopped");
    CHECK(client.refusal("world_command", R"("commands": [], )" + w) == "world_stopped");
    CHECK(client.call("world_info", R"("world": "other")")["tick"] == 205);

    rig.disk.fail_when({});
    rig.restart();
    CHECK(rig.state()["hash"] == reports.back()["hash"]);
    rig.close_and_verify();
}

TEST_CASE("a close that the disk fails is an error, and a second gives the world up") {
    Rig rig;
    rig.create();
    rig.step(3);
    rig.disk.fail_when(failing("append"));
    CHECK(rig.owner().refusal("world_close", w) == "disk_error");
    const Verification left = rig.verify_file(rig.owner().call("world_close", w)["path"]);
    CHECK(left.outcome() == Found::incomplete);
    CHECK(left.ticks == 3);
    CHECK(rig.disk.paths("worlds/").empty());
}

TEST_CASE("a failed save leaves the earlier one whole, and the world goes on") {
    Rig rig;
    rig.create();
    const std::string path = rig.owner().call("world_save", with("name", "s") + w)["path"];
    const Bytes earlier = rig.disk.bytes(path);
    for (const char* operation : {"open", "append", "sync", "rename"}) {
        rig.step();
        rig.disk.fail_when(failing(operation, "saves/"));
        CHECK(rig.owner().refusal("world_save", with("name", "s") + w) == "disk_error");
        CHECK(rig.disk.paths("saves/").size() == 1);
        CHECK(rig.disk.bytes(path) == earlier);
    }
}

TEST_CASE("a power failure loses at most the sync interval, and no save") {
    const std::uint64_t seed = GENERATE(0, 1, 2, 3);
    Rig rig;
    rig.create(R"("pacing": "realtime")");
    rig.runtime.advance(milliseconds{2900});
    const Json saved = rig.owner().call("world_save", with("name", "s") + w);
    rig.kill();
    rig.disk.lose_power(seed);
    rig.restart();
    CHECK(rig.tick() >= 190);
    CHECK(rig.owner().call("world_restore", R"("world": "x", "name": "s")")["hash"] ==
          saved["hash"]);
    rig.runtime.advance(milliseconds{100});
    rig.close_and_verify();
}

TEST_CASE("ticks do not wait for a sync or a save") {
    Rig rig;
    rig.create(R"("pacing": "realtime")");
    rig.runtime.hold(host::Pool::disk);
    Client& saver = rig.connect();
    const int id = saver.send("world_save", with("name", "s") + w);
    rig.runtime.advance(seconds{3});
    CHECK(rig.tick() == 300);
    CHECK(saver.wire.read().empty());
    rig.runtime.release(host::Pool::disk);
    saver.pump();
    CHECK(saver.reply(id)["result"]["tick"] == 0);
}

TEST_CASE("under another version of its game a world needs the keyframe of a shutdown") {
    const Tally newer{2};
    Rig rig;
    rig.create(R"("pacing": "manual")", R"({"game": "tally"})");
    rig.step(5);
    rig.games = {&sandbox_game(), &newer};

    SECTION("with it, the world goes on in a new replay") {
        rig.stop();
        const Bytes old_replay = rig.disk.bytes("replays/w.1.replay");
        rig.restart();
        rig.step();
        rig.restart();
        CHECK(rig.owner().call("subscribe", with("from_tick", 1) + w)["from_tick"] == 6);
        CHECK(rig.close_and_verify() == "replays/w.2.replay");
        CHECK(rig.disk.bytes("replays/w.1.replay") == old_replay);
    }
    SECTION("without it, the world is set aside") {
        rig.restart();
        CHECK(rig.owner().call("world_list")["worlds"].empty());
        CHECK(rig.runtime.has_logged("version"));
    }
}

TEST_CASE("after a crash a world goes on under its own versions, beside newer ones") {
    const Tally newer{2};
    Rig rig;
    rig.create(R"("pacing": "manual")", R"({"game": "tally", "rules": 1})");
    rig.step(5);
    rig.games.insert(rig.games.begin(), &newer);
    rig.restart();
    rig.step();
    const auto info = rig.owner().call("world_info", w);
    CHECK((info["tick"] == 6 && info["game_version"] == 1 && info["rules"] == 1));
    rig.create(R"("pacing": "manual")", R"({"game": "tally"})", "fresh");
    const auto fresh = rig.owner().call("world_info", R"("world": "fresh")");
    CHECK((fresh["game_version"] == 2 && fresh["rules"] == 2));
    CHECK(rig.close_and_verify() == "replays/w.1.replay");
}

TEST_CASE("a world that cannot resume is set aside with its replay, and the rest start") {
    Rig rig{{.replay_bytes_max = 1}};
    rig.create();
    rig.create(R"("pacing": "manual")", yard, "other");
    rig.kill();
    rig.disk.put(GENERATE("worlds/w.json", "replays/w.1.replay"), Bytes(100, std::byte{'?'}));
    rig.restart();
    CHECK(rig.owner().call("world_list")["worlds"].size() == 1);
    CHECK(rig.runtime.has_logged("world 'w' cannot resume"));
    CHECK(rig.disk.paths("set-aside/").size() == 1);
    CHECK(rig.disk.has("replays/w.1.replay"));
    rig.create();
}

TEST_CASE("a name never overwrites a replay, and the budget prunes the oldest closed ones") {
    Rig rig;
    rig.create(R"("pacing": "manual")", yard, "live");
    std::vector<std::string> closed;
    for (int round = 0; round < 3; ++round) {
        rig.create();
        closed.push_back(rig.close_and_verify());
        rig.restart();
    }
    REQUIRE(rig.disk.paths("replays/").size() == 4);

    rig.settings.replay_bytes_max = 3 * rig.disk.bytes(closed[0]).size();
    rig.restart();
    CHECK(rig.disk.paths("replays/") ==
          std::vector<std::string>{"replays/live.1.replay", closed[1], closed[2]});
}

TEST_CASE("two servers cannot share a data folder") {
    Rig rig;
    CHECK_FALSE(host::Host::start({}, rig.games, rig.runtime, rig.disk).ok());
}

TEST_CASE("a shutdown waits for a world that is being made") {
    Rig rig;
    rig.runtime.hold(host::Pool::disk);
    rig.connect().ask("world_create", R"("scene": {}, )" + w);
    bool stopped = false;
    rig.host->stop([&stopped] { stopped = true; });
    rig.runtime.run();
    CHECK_FALSE(stopped);
    CHECK(rig.connect().received("closing").at(0)["reason"] == "shutdown");
    rig.runtime.release(host::Pool::disk);
    rig.runtime.run();
    CHECK(stopped);
}

TEST_CASE("a join is in a frame only if it was stored, however long that takes") {
    const bool fails = GENERATE(true, false);
    Rig rig;
    rig.create(R"("pacing": "manual", "seats": 1)");
    if (fails) rig.disk.fail_when(failing("rename", "worlds/"));
    rig.runtime.hold(host::Pool::disk);
    Client& player = rig.connect();
    const int id = player.send("join", w);
    rig.step(2);
    rig.runtime.release(host::Pool::disk);
    player.pump();
    CHECK(player.reply(id).contains("error") == fails);
    if (GENERATE(true, false)) rig.restart();

    rig.step();
    rig.owner().call("subscribe", with("from_tick", 1) + with("frames", true) + w);
    const std::vector<Json> reports = rig.owner().reports();
    REQUIRE(reports.size() == 3);
    for (const Json& report : reports) {
        CHECK(report["frame"].contains("joins") == (!fails && report["tick"] == 3));
        CHECK_FALSE(report["frame"].contains("leaves"));
    }
}

TEST_CASE("junk at the end of a replay is set aside, and its world resumes") {
    Rig rig;
    rig.create();
    const Json hash = rig.step(5)["hash"];
    rig.kill();
    const Bytes junk(100, std::byte{'?'});
    Bytes replay = rig.disk.bytes("replays/w.1.replay");
    replay.insert(replay.end(), junk.begin(), junk.end());
    rig.disk.put("replays/w.1.replay", replay);
    rig.restart();
    CHECK(rig.state()["hash"] == hash);
    CHECK(rig.runtime.has_logged("100 bytes of junk after tick 5"));
    CHECK(rig.disk.bytes("set-aside/w.2.tail") == junk);
    rig.step();
    rig.close_and_verify();
}

TEST_CASE("a request in which memory runs out is refused, and can be made again") {
    Rig rig;
    rig.create();
    const auto [method, params] =
        GENERATE(std::pair{"world_create", R"("world": "new", "scene": {})"},
                 std::pair{"world_save", R"("world": "w", "name": "s")"},
                 std::pair{"world_report", R"("world": "w")"}, std::pair{"file_list", ""});
    rig.disk.fail_when([](auto, const auto&) -> bool { throw std::bad_alloc{}; });
    CHECK(rig.owner().refusal(method, params) == "limit");
    rig.disk.fail_when({});
    CHECK(rig.owner().refusal(method, params) == "accepted");
}

TEST_CASE("a world that runs out of memory stops, and the next start resumes it") {
    Rig rig;
    rig.create();
    // After the first the write of a tick fails, with an overlap open, and after the other a
    // keyframe.
    const Tick last = GENERATE(as<Tick>{}, 6, RecordOptions{}.keyframe_interval);
    const Json hash = rig.step(last)["hash"];
    rig.owner().call("subscribe", w);
    rig.disk.fail_when(appends_lack_memory);
    SECTION("in a step") {
        CHECK(rig.owner().refusal("world_step", w) == "world_stopped");
    }
    SECTION("in closing") {
        CHECK(rig.owner().refusal("world_close", w) == "disk_error");
    }
    const std::vector<Json> reports = rig.owner().reports();
    REQUIRE(ticks_of(reports) == Ticks{last});
    CHECK(reports[0]["hash"] == hash);
    CHECK(reports[0]["fault"] == "the server is out of memory");
    CHECK(reports[0]["events"].size() == (last == 6 ? 1 : 0));
    CHECK(rig.state()["hash"] == hash);
    rig.disk.fail_when({});
    rig.restart();
    CHECK(rig.step()["tick"] == last + 1);
}

TEST_CASE("a world with no memory to go back shows nothing of its failed tick") {
    Rig rig;
    rig.create(R"("pacing": "manual")", R"({"game": "tally", "actors": [{}]})");
    rig.step(3);
    const Json whole = rig.state();
    rig.owner().call("subscribe", with("state", true) + w);
    rig.owner().call("world_command",
                     R"("commands": [{"op": "set", "id": 1, "position": [5, 0, 0]}], )" + w);
    rig.tally.on_tick = [] { throw std::bad_alloc{}; };
    CHECK(rig.owner().refusal("world_step", w) == "world_stopped");
    const std::vector<Json> reports = rig.owner().reports();
    REQUIRE(ticks_of(reports) == Ticks{3});
    CHECK(reports[0]["hash"] == whole["hash"]);
    CHECK_FALSE(reports[0].contains("actors"));
    CHECK(rig.owner().refusal("world_state", w) == "limit");

    rig.tally.on_tick = {};
    CHECK(rig.state() == whole);
    CHECK(rig.owner().refusal("world_save", with("name", "s") + w) == "limit");
    rig.restart();
    CHECK(rig.state() == whole);
    CHECK(rig.step()["tick"] == 4);
    rig.close_and_verify();
}

TEST_CASE("a shutdown ends although a keyframe finds no memory") {
    Rig rig;
    rig.create();
    rig.step(3);
    rig.disk.fail_when(appends_lack_memory);
    rig.stop();
    rig.disk.fail_when({});
    REQUIRE(rig.start());
    CHECK(rig.tick() == 3);
}

}  // namespace bitstep::test
