// Queries, the past, files, snapshots in chunks, and desyncs.
#include "rig.hpp"

namespace bitstep::test {
namespace {

/// In pieces of base64 that can be joined, or uploaded one by one.
constexpr std::size_t piece_bytes = 90;

std::vector<std::string> download(Client& client, const char* method, std::string params) {
    std::vector<std::string> pieces;
    while (true) {
        Json chunk = client.call(method, with("offset", pieces.size() * piece_bytes) +
                                             with("length", piece_bytes) + params);
        if (pieces.empty() && chunk.contains("tick")) params.insert(0, with("tick", chunk["tick"]));
        pieces.push_back(chunk["data"]);
        if (chunk["eof"] == true) return pieces;
    }
}

/// Uploads all pieces but the last, and returns the parameters that carry that one.
std::string upload(Client& client, const std::vector<std::string>& pieces) {
    for (std::size_t index = 0;; ++index) {
        const std::string params =
            with("offset", index * piece_bytes) + with("data", pieces[index]);
        if (index + 1 == pieces.size()) return params;
        client.call("upload", params.substr(0, params.size() - 2));
    }
}

std::string at_path(const std::string& path) {
    return R"("path": )" + Json(path).dump();
}

}  // namespace

TEST_CASE("each query answers for the present or for a past tick, and changes nothing") {
    Rig rig;
    rig.create();
    const Json hash = rig.step(10)["hash"];
    Client& client = rig.owner();
    const std::string all = R"("responses": {"*": "block"}, )" + w;
    const std::string ray =
        R"("origin": [-20, 0, 0], "direction": [3, 0, 0], "max_distance": 99, )" + all;

    CHECK(client.call("query_ray", ray)["hits"][0]["distance"] == 19);
    CHECK(client.call("query_ray", with("tick", 1) + ray)["hits"][0]["distance"] == 15);
    CHECK(client.call("query_ray_all", ray)["hits"].size() == 2);
    CHECK(client.call("query_ray", R"("exclude": [1], )" + ray)["hits"][0]["actor"] == 2);
    CHECK(client.call("query_sphere_cast", with("radius", 2) + ray)["hits"][0]["actor"] == 1);
    const std::string cast = R"("shape": {"type": "capsule", "radius": 1, "half_height": 2},
        "position": [-20, 0, 0], "max_distance": 99, )" +
                             all;
    const std::string ahead = R"("direction": [3, 0, 0], )" + cast;
    CHECK(client.call("query_shape_cast", ahead)["hits"].size() == 1);
    CHECK(client.call("query_shape_cast_all", ahead)["hits"].size() == 2);
    CHECK(client.call("query_shape_cast_all", R"("channels": ["none"], )" + ahead)["hits"].empty());
    CHECK(
        client.ask("query_shape_cast", R"("direction": [0, 0, 0], )" + cast)["error"]["message"] ==
        "/direction: expected a direction [x, y, z], found zero");
    CHECK(client.call("query_shape", R"("shape": {"type": "sphere", "radius": 1},
        "position": [6.5, 0, 0], )" + all)["hits"][0]["depth"] == 0.5);
    CHECK(client.call("query_pick", R"("camera": {"position": [5, 0, 9], "viewport_width": 800,
        "viewport_height": 600}, "x": 400, "y": 300, )" +
                                        all)["hits"][0]["actor"] == 2);

    const std::string pair = R"("a": 1, "b": 2, )" + w;
    CHECK(client.call("explain_pair", pair)["pairs"][0]["gap"] == 3);
    CHECK(client.call("explain_pair", with("tick", 4) + pair)["pairs"][0]["verdict"] == "pair");
    CHECK(client.refusal("explain_pair", R"("a": 1, "b": 9, )" + w) == "unknown_actor");
    CHECK(client.refusal("query_ray", with("tick", 11) + ray) == "unknown_tick");
    CHECK(client.refusal("query_ray", R"("origin": [0, 0, 0], "direction": [0, 0, 0],
        "max_distance": 1, )" + w) == "invalid_params");
    CHECK(rig.state()["hash"] == hash);
}

TEST_CASE("any tick of a live world, a stored replay or a viewed file reads as it was reported") {
    Rig rig;
    rig.create();
    rig.owner().call("subscribe", with("frames", true) + w);
    rig.step(700);
    std::vector<Json> reports = rig.owner().reports();
    const auto scrub = [&](const std::string& source) {
        for (const Tick tick : {700, 4, 5, 5, 600, 601, 599, 1}) {
            reports[tick - 1].erase("world");
            CHECK(rig.owner().call("world_report", with("tick", tick) + source) ==
                  reports[tick - 1]);
            CHECK(rig.owner().call("world_state", with("tick", tick) + source)["hash"] ==
                  reports[tick - 1]["hash"]);
        }
        CHECK(rig.owner().call("world_report", with("tick", 0) + source)["events"].empty());
        CHECK(rig.owner().refusal("world_state", with("tick", 701) + source) == "unknown_tick");
        CHECK(rig.owner().call("world_state", source)["tick"] == 700);
        CHECK(rig.owner().call("world_info", source)["tick"] == 700);
    };
    scrub(w);
    const std::string path = rig.close_and_verify();
    scrub(at_path(path));

    rig.disk.put("my match.bin", rig.disk.bytes(path));
    rig.settings.viewed_file = "my match.bin";
    rig.disk.fail_when([](std::string_view operation, const std::string&) {
        CHECK((operation == "open" || operation == "read" || operation == "size" ||
               operation == "list"));
        return false;
    });
    rig.restart();
    scrub(at_path("my match.bin"));
    CHECK(rig.owner().call("file_list")["files"].size() == 1);
    CHECK(rig.owner().refusal("world_state", at_path(path)) == "unknown_file");
    CHECK(rig.owner().refusal("file_delete", at_path("my match.bin")) == "forbidden");
    CHECK(rig.owner().refusal("world_create", R"("scene": {}, )" + w) == "forbidden");
}

TEST_CASE("a save that is replaced reads as the new one") {
    Rig rig;
    rig.create();
    for (const Tick tick : {1, 2}) {
        rig.step();
        const std::string path = rig.owner().call("world_save", with("name", "s") + w)["path"];
        CHECK(rig.owner().call("world_state", at_path(path))["tick"] == tick);
    }
}

TEST_CASE("the chunks of a snapshot are of one tick, and restore on another server") {
    Rig rig;
    rig.create();
    const Json hash = rig.step(5)["hash"];
    const std::string path = rig.owner().call("world_save", with("name", "s") + w)["path"];
    const std::vector<std::string> pieces = download(rig.owner(), "world_snapshot", w);
    REQUIRE(pieces.size() > 2);
    CHECK(download(rig.owner(), "file_read", at_path(path)) == pieces);

    rig.step(5);
    const std::string second = with("offset", piece_bytes) + with("length", piece_bytes) + w;
    CHECK(rig.connect().call("world_snapshot", with("tick", 5) + second)["data"] == pieces[1]);
    CHECK(rig.connect().refusal("world_snapshot", second) == "invalid_params");

    Rig other;
    Client& client = other.owner();
    CHECK(client.refusal("world_restore", with("data", pieces[0]) + w) == "bad_file");
    for (const char* wrong : {"A", "AA=A", "A===", "AA!A", " AAA"}) {
        CHECK(client.refusal("world_restore", with("data", wrong) + w) == "invalid_params");
    }
    CHECK(client.refusal("upload", R"("data": "AAAA", "offset": 3)") == "invalid_params");
    CHECK(client.call("world_restore", upload(client, pieces) + w)["hash"] == hash);
}

TEST_CASE("joining late reads no more of an old match than of a young one") {
    const auto reads_at = [](Tick age) {
        Rig rig;
        rig.create();
        rig.step(age);
        Client& joiner = rig.connect();
        const Tick tick = joiner.call("world_snapshot", w)["tick"];
        rig.step(3);
        int reads = 0;
        rig.disk.fail_when([&reads](std::string_view operation, const std::string&) {
            reads += operation == "read" ? 1 : 0;
            return false;
        });
        joiner.call("subscribe",
                    with("from_tick", tick + 1) + with("frames", true) + with("events", false) + w);
        CHECK(ticks_of(joiner.reports()) == range(tick + 1, tick + 3));
        return reads;
    };
    CHECK(reads_at(12'100) < 2 * reads_at(1300) + 10);
}

TEST_CASE("only listed files can be read or deleted") {
    Rig rig;
    rig.create();
    Client& client = rig.owner();
    client.call("world_save", with("name", "s") + w);
    Json files = client.call("file_list")["files"];
    REQUIRE(files.size() == 2);
    CHECK(files[0]["world"] == "w");
    CHECK(files[1]["name"] == "s");

    rig.disk.fail_when([](std::string_view, const std::string& path) {
        CHECK(path == "nothing is touched");
        return true;
    });
    for (const char* path :
         {"worlds/w.json", "lock", "../saves/s.snapshot", "/saves/s.snapshot",
          "saves/../worlds/w.json", "desyncs/..", "desyncs/", "desyncs", "saves//s.snapshot",
          "desyncs/../worlds/w.json", "saves/s.snapshot.1.tmp"}) {
        for (const char* method : {"file_read", "file_delete", "world_state"}) {
            CHECK(client.refusal(method, at_path(path)) == "unknown_file");
        }
    }
    rig.disk.fail_when({});
    CHECK(client.refusal("file_delete", at_path(files[0]["path"])) == "file_in_use");
    rig.close_and_verify();
    for (const Json& file : files) client.call("file_delete", at_path(file["path"]));
    CHECK(rig.disk.paths().empty());
    CHECK(client.refusal("file_read", at_path(files[0]["path"])) == "unknown_file");
}

TEST_CASE("a hash is checked at any tick, and a wrong one is told to that client alone") {
    Rig rig;
    rig.create();
    Client& right = rig.connect();
    Client& wrong = rig.connect();
    const Json hash = rig.step(5)["hash"];
    rig.step(GENERATE(0, 3000));
    CHECK(right.call("report_hash", with("tick", 5) + with("hash", hash) + w)["match"] == true);
    CHECK(wrong.call("report_hash", with("tick", 4) + with("hash", hash) + w)["match"] == false);
    CHECK(right.refusal("report_hash", with("tick", 9999) + with("hash", hash) + w) ==
          "unknown_tick");
    CHECK(wrong.received("desync").at(0)["tick"] == 4);
    CHECK(right.received("desync").empty());
    CHECK(rig.host->statistics().count(host::Incident::wrong_hash) == 1);
}

TEST_CASE("a desync bundle names the actor, the field and both values, and bundles are bounded") {
    Rig twin;
    twin.create();
    twin.owner().call("world_command",
                      w + R"(, "commands": [{"op": "set", "id": 3, "position": [0, 7, 0]}])");
    const std::string claim = with("tick", 2) + with("hash", twin.step(2)["hash"]) + w;
    const std::vector<std::string> pieces = download(twin.owner(), "world_snapshot", w);

    Rig rig{{.token = "secret", .desync_bundles_max = 2}};
    rig.create(R"("pacing": "manual", "seats": 1)");
    rig.step(2);
    Client& peer =
        rig.connect({.token = rig.owner().call("ticket_issue", with("seat", 0) + w)["ticket"]});
    peer.call("join", w);
    rig.step(3);
    CHECK(peer.refusal("desync_report", with("data", "") + w) == "no_desync");
    for (std::size_t count = 0; count < host::seat_desync_bundles_max; ++count) {
        peer.call("report_hash", claim);
        Json bundle = peer.call("desync_report", upload(peer, pieces) + w);
        CHECK(bundle["seat"] == 0);
        CHECK(
            bundle["differences"] ==
            parse(
                R"([{"actor": 3, "field": "position", "server": [0, 0, 0], "peer": [0, 7, 0]}])"));
        CHECK(rig.disk.has(bundle["path"]));
    }
    peer.call("report_hash", claim);
    CHECK(peer.refusal("desync_report", upload(peer, pieces) + w) == "limit");

    const std::vector<std::string> kept = rig.disk.paths("desyncs/");
    REQUIRE(kept.size() == 6);
    CHECK(rig.verify_file(kept[1]).outcome() == Verification::Outcome::passed);
    CHECK(rig.verify_file(kept[2]).outcome() == Verification::Outcome::passed);
    CHECK(peer.refusal("input", w) == "accepted");
}

TEST_CASE("watchers share a few desync bundles, and only those that are written count") {
    Rig rig;
    rig.create(R"("pacing": "manual", "seats": 1)");
    const std::vector<std::string> pieces = download(rig.owner(), "world_snapshot", w);
    const std::string claim = with("tick", 0) + with("hash", rig.step()["hash"]) + w;
    const auto report = [&](Client& client) {
        client.call("report_hash", claim);
        return client.refusal("desync_report", upload(client, pieces) + w);
    };
    rig.disk.fail_when([](std::string_view, const std::string&) { return true; });
    CHECK(report(rig.connect()) != "accepted");
    rig.disk.fail_when(
        [](std::string_view operation, const std::string&) { return operation == "rename"; });
    CHECK(report(rig.connect()) == "disk_error");
    rig.disk.fail_when({});
    for (std::size_t count = 0; count < host::watcher_desync_bundles_max; ++count) {
        CHECK(report(rig.connect()) == "accepted");
    }
    CHECK(report(rig.connect()) == "limit");
    Client& player = rig.connect();
    player.call("join", w);
    CHECK(report(player) == "accepted");
}

TEST_CASE("an upload is bounded") {
    Rig rig{{.upload_bytes_max = 5}};
    CHECK(rig.owner().call("upload", R"("data": "AAAA")")["size"] == 3);
    CHECK(rig.owner().refusal("upload", R"("data": "AAAA", "offset": 3)") == "limit");
}

}  // namespace bitstep::test
