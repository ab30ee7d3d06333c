// Resuming worlds: while the server serves, after shortages, and under a changed build.
#include <new>

#include "bitstep/games.hpp"
#include "bitstep/replays/reader.hpp"
#include "rig.hpp"

namespace bitstep::test {
namespace {

const std::string bare_tally = R"({"game": "tally"})";

/// Has the name and version of `Tally`, but a `total` that differs from tick 3 on.
class ChangedTally final : public Game {
public:
    ChangedTally() : Game("tally", 1) {}

    void tick_mode(World& world) const override {
        if (world.tick() == 3) world.set(total_, 99);
    }

private:
    WorldVar<std::int64_t> total_ = world_var<std::int64_t>("total");
};

std::string status_of(Rig& rig, const std::string& world = w) {
    return rig.owner().call("world_info", world)["status"];
}

}  // namespace

TEST_CASE("a world that is resuming is listed, and requests for it wait") {
    Guarded rig;
    const Json hash = rig.step(5)["hash"];
    const std::string ticket = rig.ticket();
    rig.runtime.hold(host::Pool::work);
    rig.restart();
    Client& guest = rig.guest(ticket);
    const int id = guest.send("world_state", w);
    rig.runtime.advance(seconds{1});
    CHECK(rig.owner().call("world_list")["worlds"][1]["status"] == "resuming");
    CHECK(rig.owner().refusal("world_create", R"("scene": {}, )" + w) == "world_exists");
    CHECK(rig.owner().refusal("file_delete", R"("path": "replays/w.1.replay")") == "file_in_use");
    guest.pump();
    CHECK(guest.reply(id).is_null());
    rig.runtime.release(host::Pool::work);
    guest.pump();
    CHECK(guest.reply(id)["result"]["hash"] == hash);
}

TEST_CASE("a ticket for an earlier world of the name gets nothing from one that is resuming") {
    Guarded rig;
    const std::string stale = rig.ticket();
    rig.close_and_verify();
    rig.create();
    rig.runtime.hold(host::Pool::work);
    rig.restart();
    Client& guest = rig.guest(stale);
    const int id = guest.send(GENERATE("world_state", "world_info"), w);
    rig.runtime.release(host::Pool::work);
    guest.pump();
    CHECK(guest.reply(id)["error"]["data"]["reason"] == "unknown_world");
}

TEST_CASE("a shortage at the start is retried, and keeps no other world down") {
    const bool is_memory = GENERATE(true, false);
    Guarded rig;
    const Json hash = rig.step(5)["hash"];
    rig.kill();
    rig.disk.fail_when([is_memory](std::string_view operation, const std::string& path) {
        const bool fails = operation == "open" && path.starts_with("replays/w.");
        if (fails && is_memory) throw std::bad_alloc{};
        return fails;
    });
    rig.restart();
    rig.runtime.advance(seconds{5});
    CHECK(status_of(rig) == "stopped");
    CHECK(status_of(rig, R"("world": "other")") == "running");
    CHECK(rig.owner().refusal("world_state", w) == "world_stopped");
    CHECK(rig.host->statistics().count(host::WorldStatus::stopped) == 1);

    SECTION("until it has passed") {
        rig.disk.fail_when({});
        rig.runtime.advance(seconds{1});
        CHECK(rig.state()["hash"] == hash);
    }
    SECTION("until the owner closes the world, which sets it aside") {
        rig.owner().call("world_close", w);
        CHECK(rig.disk.paths("set-aside/").size() == 1);
    }
    SECTION("until a shutdown") {
        rig.stop();
        CHECK(rig.disk.has("worlds/w.json"));
    }
}

TEST_CASE("a world that a full disk stopped goes on when there is room, with its seats") {
    Rig rig;
    rig.create(R"("pacing": "realtime", "seats": 1)");
    Client& player = rig.connect();
    const Json secret = player.call("join", w)["resume"];
    rig.runtime.advance(milliseconds{50});
    rig.disk.fail_when(
        [](std::string_view operation, const auto&) { return operation == "append"; });
    rig.runtime.advance(seconds{30});
    CHECK(status_of(rig) == "stopped");
    CHECK(rig.tick() == 5);
    CHECK(player.received("world_closed").at(0)["stopped"] == true);
    rig.owner().call("subscribe", w);
    CHECK(rig.owner().reports().at(0)["stopped"] == true);

    rig.disk.fail_when({});
    rig.runtime.advance(seconds{2});
    CHECK(status_of(rig) == "running");
    CHECK(rig.tick() > 100);
    CHECK(player.call("join", with("resume", secret) + w)["seat"] == 0);
    CHECK(rig.close_and_verify() == "replays/w.1.replay");
    CHECK(rig.disk.paths("set-aside/").empty());
}

TEST_CASE("the world that crashed the last server is named and set aside") {
    Guarded rig;
    rig.create(R"("pacing": "manual")", bare_tally, "bad");
    rig.tally.on_tick = [&rig] {
        const auto name = std::as_bytes(std::span{host::current_world()});
        rig.disk.put(host::crash_file, {name.begin(), name.end()});
    };
    rig.owner().call("world_step", R"("world": "bad")");
    CHECK(host::current_world().empty());
    rig.restart();
    CHECK(rig.runtime.has_logged("world 'bad' crashed"));
    CHECK(rig.disk.paths("worlds/") ==
          std::vector<std::string>{"worlds/other.json", "worlds/w.json"});
    CHECK(rig.disk.paths("set-aside/").size() == 1);
    CHECK(rig.owner().call("world_list")["worlds"].size() == 2);
}

TEST_CASE("every replay verifies with the build that last wrote it") {
    const ChangedTally changed;
    Rig rig{{.build_id = "first"}};
    rig.create(R"("pacing": "manual")", bare_tally);
    rig.step(5);
    rig.stop();
    const Bytes old_replay = rig.disk.bytes("replays/w.1.replay");
    rig.settings.build_id = "second";
    std::string expected = "replays/w.2.replay";

    SECTION("a build that reproduces the replay appends to it") {
        expected = "replays/w.1.replay";
    }
    SECTION("a changed game gets a new replay") {
        rig.games = {&sandbox_game(), &changed};
        if (GENERATE(true, false)) rig.settings.build_id = "first";
    }
    SECTION("so does a replay that is too long to check") {
        rig.tally.on_tick = [&rig] { rig.runtime.stall(milliseconds{400}); };
    }
    rig.restart();
    rig.tally.on_tick = {};
    CHECK(rig.step()["tick"] == 6);
    CHECK(rig.close_and_verify() == expected);
    if (expected != "replays/w.1.replay") CHECK(rig.disk.bytes("replays/w.1.replay") == old_replay);
}

TEST_CASE("recovery replays about a second of ticks, however slow they are") {
    Rig rig{{.build_id = "same"}};
    rig.create(R"("pacing": "manual")", bare_tally);
    rig.tally.on_tick = [&rig] { rig.runtime.stall(milliseconds{40}); };
    rig.step(499);
    const host::Instant start = rig.runtime.now();
    rig.restart();
    CHECK(rig.runtime.now() - start < milliseconds{1200});
    CHECK(rig.tick() == 499);
}

TEST_CASE("with a budget for replays, opening and closing a world lists no folder") {
    Rig rig{{.replay_bytes_max = 1}};
    int listings = 0;
    rig.disk.fail_when([&listings](std::string_view operation, const auto&) {
        listings += operation == "list";
        return false;
    });
    for (int round = 0; round < 3; ++round) {
        rig.create();
        const std::string path = rig.close_and_verify();
        CHECK(rig.disk.paths("replays/") == std::vector{path});
    }
    CHECK(listings == 0);

    rig.disk.put("replays/added.99.replay", Bytes(10));
    rig.runtime.advance(seconds{61});
    rig.create();
    CHECK(rig.disk.paths("replays/").size() == 1);
}

TEST_CASE("the watchdog wakes a world whose alarm was lost") {
    Rig rig;
    rig.create(R"("pacing": "realtime")");
    rig.runtime.lose_alarms();
    rig.runtime.advance(seconds{1});
    REQUIRE(rig.tick() == 0);
    rig.host->run_watchdog();
    rig.runtime.advance(seconds{1});
    CHECK(rig.tick() >= 100);
}

TEST_CASE("a save of another game is replaced only on request") {
    Rig rig;
    rig.create();
    rig.create(R"("pacing": "manual")", bare_tally, "other");
    const std::string other = R"("name": "s", "world": "other")";
    const std::string path = rig.owner().call("world_save", with("name", "s") + w)["path"];
    rig.owner().call("world_save", with("name", "s") + w);
    const Bytes earlier = rig.disk.bytes(path);
    CHECK(rig.owner().refusal("world_save", other) == "save_exists");
    CHECK(rig.disk.bytes(path) == earlier);
    CHECK(rig.owner().refusal("world_save", with("replace", true) + other) == "accepted");
    CHECK(rig.disk.bytes(path) != earlier);
}

TEST_CASE("creating a world returns its scene's warnings") {
    Rig rig;
    const auto warnings = [&rig](const char* name, const char* scene) {
        return rig.owner().call("world_create",
                                with("world", name) + R"("scene": )" + scene)["warnings"];
    };
    CHECK(warnings("clean", yard) == Json::array());
    const Json found = warnings("odd", R"({"actors": [{"rotation": [0, 1, 0, 90]}]})");
    CHECK(found.at(0).get<std::string>().starts_with("/actors/0/rotation"));
}

}  // namespace bitstep::test
