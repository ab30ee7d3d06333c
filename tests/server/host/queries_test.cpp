// The 2D queries, selections and their contacts, and stepping or restoring with them.
#include <cmath>

#include "rig.hpp"

namespace bitstep::test {
namespace {

/// Runners 2 and 3 both cross gate 1 within tick 2. Crate 4 lands on ledge 5 in tick 3.
constexpr const char* racetrack = R"({
    "map": ["....", "..é.", "####"], "solids": {"tile": 100, "wall": "#"}, "actors": [
    {"name": "gate", "position2d": {"x": 50, "y": 0},
     "collider2d": {"w": 2, "h": 40, "is_trigger": true}},
    {"kind": "runner", "body": {"vx": 40}, "collider2d": {"w": 4, "h": 4, "layer": 1}},
    {"kind": "runner", "position2d": {"x": 0, "y": 20}, "body": {"vx": 40},
     "collider2d": {"w": 4, "h": 4, "layer": 2}},
    {"position2d": {"x": 300, "y": 0}, "body": {"vy": 4}, "collider2d": {"w": 8, "h": 8}},
    {"position2d": {"x": 300, "y": 20}, "collider2d": {"w": 8, "h": 8}}]})";

const std::string by_hand = R"("pacing": "manual")";

std::string with_rect(std::int64_t x, std::int64_t y, std::int64_t width, std::int64_t height) {
    return with("rect", {{"x", x}, {"y", y}, {"w", width}, {"h", height}});
}

}  // namespace

TEST_CASE("query_rect and query_cells answer for any tick") {
    Rig rig;
    rig.create(by_hand, racetrack);
    rig.step();
    Client& client = rig.owner();
    const std::string start = with_rect(0, 0, 51, 40) + w;
    CHECK(client.call("query_rect", start)["actors"] == parse("[1, 2, 3]"));
    CHECK(client.call("query_rect", with("mask", 2) + start)["actors"] == parse("[1, 3]"));
    CHECK(client.call("query_rect", with_rect(0, 0, 4, 4) + w)["actors"].empty());
    CHECK(client.call("query_rect", with_rect(0, 0, 4, 4) + with("tick", 0) + w)["actors"] ==
          parse("[2]"));
    CHECK(client.call("query_cells", with_rect(299, 199, 1, 2) + w)["cells"] ==
          parse(R"([{"x": 2, "y": 1, "glyph": "é"}, {"x": 2, "y": 2, "glyph": "#"}])"));
    CHECK(client.call("query_cells", with_rect(-9, -9, INT32_MAX, INT32_MAX) + w)["cells"].size() ==
          12);
    CHECK(client.refusal("query_rect", R"("rect": {"x": 0, "y": 0, "w": 1}, )" + w) ==
          "invalid_params");
    CHECK(client.refusal("query_cells", with_rect(0, 0, 1, 1LL << 31) + w) == "invalid_params");
}

TEST_CASE("query_cells refuses more cells than its limit") {
    Rig rig;
    const Json scene{{"map", std::vector(257, std::string(256, '.'))},
                     {"solids", {{"tile", 2}, {"wall", "#"}}}};
    rig.create(by_hand, scene.dump());
    CHECK(rig.owner().call("query_cells", with_rect(-5, 0, 999, 512) + w)["cells"].size() ==
          65'536);
    CHECK(rig.owner().refusal("query_cells", with_rect(-5, 0, 999, 513) + w) == "limit");
}

TEST_CASE("overlaps_2d takes rectangles, circles and points in either order") {
    Rig rig;
    const auto test = [&](const char* a, const char* b) {
        const std::string params = with("a", parse(a)) + R"("b": )" + b;
        const Json result = rig.owner().call("overlaps_2d", params);
        CHECK(result == rig.owner().call("overlaps_2d", with("b", parse(a)) + R"("a": )" + b));
        return result["overlaps"] == true;
    };
    const char* square = R"({"x": 0, "y": 0, "w": 4, "h": 4})";
    CHECK(test(square, R"({"x": 3, "y": 3, "w": 4, "h": 4})"));
    CHECK(!test(square, R"({"x": 4, "y": 0, "w": 4, "h": 4})"));
    CHECK(test(square, R"({"x": -2, "y": 0, "r": 2})"));
    CHECK(!test(square, R"({"x": 6, "y": 0, "r": 2})"));
    CHECK(test(square, R"({"x": 0, "y": 3})"));
    CHECK(!test(square, R"({"x": 0, "y": 4})"));
    CHECK(test(R"({"x": 0, "y": 0, "r": 5})", R"({"x": 3, "y": 4})"));
    CHECK(test(R"({"x": 3, "y": 4})", R"({"x": 3, "y": 4})"));
    CHECK(!test(R"({"x": 3, "y": 4})", R"({"x": 3, "y": 5})"));
    for (const char* wrong : {R"({"x": 0})", R"({"x": 0, "y": 0, "w": 1})", R"({"x": 0.5, "y": 0})",
                              R"({"x": 0, "y": 0, "w": 1, "h": 1, "r": 1})", "[0, 0]", "null"}) {
        CHECK(rig.owner().refusal("overlaps_2d", with("a", parse(square)) + R"("b": )" + wrong) ==
              "invalid_params");
    }
}

TEST_CASE("pick_ray gives the ray that query_pick casts") {
    Rig rig;
    rig.create();
    const std::string all = R"("responses": {"*": "block"}, )" + w;
    const std::string point = R"("camera": {"position": [0, 0, 900]}, "x": 0.5005, "y": 0.4996)";
    const Json ray = rig.owner().call("pick_ray", point);
    CHECK(ray["origin"] == parse("[0, 0, 900]"));
    CHECK(std::abs(ray["direction"][2].get<double>() + 1) < 1e-6);
    const Json cast = rig.owner().call("query_ray", with("origin", ray["origin"]) +
                                                        with("direction", ray["direction"]) +
                                                        with("max_distance", 9999) + all)["hits"];
    REQUIRE(cast.size() == 1);
    CHECK(cast == rig.owner().call("query_pick", point + ", " + all)["hits"]);
}

TEST_CASE("explain_pair explains 2D colliders") {
    Rig rig;
    rig.create(by_hand, racetrack);
    const auto explained = [&](int a, int b) {
        return rig.owner().call("explain_pair", with("a", a) + with("b", b) + w)["pairs"].at(0);
    };
    const auto set = [&](const std::string& fields) {
        rig.owner().call("world_command", R"("commands": [{"op": "set", )" + fields + "}], " + w);
        rig.step();
    };
    CHECK(explained(1, 2)["is_2d"] == true);
    CHECK(explained(1, 2)["gap"] == 46);
    CHECK(explained(4, 5)["verdict"] == "apart");
    rig.step(3);
    CHECK(explained(5, 4)["verdict"] == "pair");
    CHECK(explained(5, 4)["response"] == "block");
    CHECK(!explained(5, 4).contains("manifold"));

    set(R"("id": 2, "position2d": {"x": 47, "y": 8}, "body": {"vx": 0})");
    CHECK(explained(1, 2)["response"] == "overlap");
    CHECK(explained(1, 2)["manifold"] ==
          parse(R"({"normal": [-1, 0, 0], "depth": 1, "point": [50.5, 10, 0]})"));
    set(R"("id": 1, "collider2d": {"mask": 2})");
    CHECK(explained(1, 2)["verdict"] == "ignored");
    CHECK(explained(1, 2)["b_response"] == "overlap");
}

TEST_CASE("query_contacts names every collider that crossed a trigger within a tick") {
    Rig rig;
    rig.create(by_hand, racetrack);
    Client& client = rig.owner();
    const std::string sides = R"("a": {"kind": "runner"}, "b": {"name": "gate"})";
    CHECK(client.call("world_step", R"("until_contact": {)" + sides + "}, " + w)["tick"] == 2);
    const Json crossed = client.call("query_contacts", sides + ", " + w);
    CHECK(crossed["entered"] == parse(R"([{"a": 2, "b": 1}, {"a": 3, "b": 1}])"));
    CHECK(crossed["pairs"].empty());
    rig.step();
    CHECK(client.call("query_contacts", sides + ", " + w)["entered"].empty());
    CHECK(client.call("query_contacts", sides + ", " + with("tick", 2) + w) == crossed);
    const Json landed = client.call("query_contacts", R"("a": {}, "b": {"id": 5}, )" + w)["pairs"];
    REQUIRE(landed.size() == 1);
    CHECK(landed[0]["a"]["actor"] == 4);
}

TEST_CASE("query_contacts refuses a crowd that needs too many tests") {
    Rig rig;
    const Json block = parse(R"({"collider2d": {"w": 1, "h": 1}})");
    rig.create(by_hand, Json{{"actors", std::vector(520, block)}}.dump());
    CHECK(rig.owner().refusal("query_contacts", R"("a": {}, "b": {}, )" + w) == "limit");
}

TEST_CASE("query_actors also finds the actors that the tick removed") {
    Rig rig;
    rig.create(by_hand, racetrack);
    Client& client = rig.owner();
    client.call("world_command", R"("commands": [{"op": "destroy", "id": 2}], )" + w);
    rig.step();
    const std::string runners = with("kind", "runner") + with("components", true) + w;
    const Json found = client.call("query_actors", runners);
    CHECK(found["actors"] == parse("[3]"));
    CHECK(found["removed"] == parse("[2]"));
    CHECK(found["components"][0]["position2d"]["x"] == 40);
    rig.step();
    CHECK(client.call("query_actors", runners)["removed"].empty());
}

TEST_CASE("world_step stops at a failed command or at a contact, if asked to") {
    Rig rig;
    rig.create();
    Client& client = rig.owner();
    const std::string step = with("ticks", 9) + with("until_failure", true) + with("report", true) +
                             R"("until_contact": {"a": {"id": 2}, "b": {"channel": "zone"}}, )" + w;
    client.call("world_command", R"("commands": [{"op": "destroy", "id": 99}], )" + w);
    const Json failed = client.call("world_step", step);
    CHECK(failed["tick"] == 1);
    CHECK(failed["matched"] == false);
    CHECK(failed["failures"][0]["type"] == "command_failed");
    const Json met = client.call("world_step", step);
    CHECK(met["tick"] == 4);
    CHECK(met["failures"].empty());
    CHECK(met["report"]["events"][0]["type"] == "overlap_begin");
}

TEST_CASE("a replay gives its closing report, and a world is restored from any of its ticks") {
    Rig rig;
    rig.create();
    Client& client = rig.owner();
    const Json third = rig.step(3);
    rig.step(2);
    const std::string path = R"("path": )" + Json(rig.close_and_verify()).dump();
    CHECK(client.call("world_report", with("closing", true) + path)["events"][0]["reason"] ==
          "closed");

    const std::string data = R"("data": )" + client.call("file_read", path)["data"].dump();
    const std::string options = by_hand + ", " + w + ", ";
    for (const std::string& source : {path, data}) {
        const std::string params = options + source;
        CHECK(client.refusal("world_restore", with("tick", 6) + params) == "unknown_tick");
        CHECK(client.refusal("world_restore", with("name", "s") + params) == "invalid_params");
        CHECK(client.call("world_restore", with("tick", 3) + params)["hash"] == third["hash"]);
        client.call("world_close", w);
    }
}

}  // namespace bitstep::test
