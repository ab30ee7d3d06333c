#include <cmath>
#include <numbers>

#include "bitstep/games.hpp"
#include "bitstep/math/random.hpp"
#include "bitstep/state/snapshot.hpp"
#include "json_support.hpp"

namespace bitstep::test {
namespace {

using Strings = std::vector<std::string>;

Strings warnings_of(std::string_view scene) {
    Strings warnings;
    const Result<Scene> read = json::read_scene(scene, games<EveryType>(), warnings);
    INFO((read ? "" : read.error().text()));
    REQUIRE(read);
    return warnings;
}

Strings places_warned_of(std::string_view scene) {
    Strings places = warnings_of(scene);
    for (std::string& warning : places) warning.erase(warning.find(": "));
    return places;
}

std::string with_collider(const std::string& keys) {
    return R"({"colliders": [{"shape": {"type": "sphere", "radius": 1}, )" + keys + "}]}";
}

std::string responding(const std::string& response, const std::string& channel) {
    return R"({"actors": [)" + with_collider(R"("responses": {")" + response + R"(": "block"})") +
           ", " + with_collider(R"("channel": ")" + channel + '"') + "]}";
}

std::string in_degrees(double x, double y, double z) {
    return R"({"degrees": [)" + std::to_string(x) + "," + std::to_string(y) + "," +
           std::to_string(z) + "]}";
}

// Turns the coordinates `from` and `to` about the third axis.
void turn_in_plane(double& from, double& to, double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    const double turned = from * std::cos(angle) - to * std::sin(angle);
    to = from * std::sin(angle) + to * std::cos(angle);
    from = turned;
}

}  // namespace

TEST_CASE("kinds that differ only in case or white space are refused with both spellings") {
    CHECK(refusal_of<Scene>(R"({"templates": {"ball": {}}, "actors": [{"kind": "Ball"}]})") ==
          R"(/actors/0/kind: "Ball" differs from the kind "ball" only in letter case or white )"
          "space; use one spelling");
    CHECK(refusal_of<Scene>(R"({"templates": {"ball": {}, "Ball": {}}})")
              .starts_with("/templates/ball: "));
    const auto kinds = [](const std::string& a, const std::string& b) {
        return refusal_of<Scene>(R"({"actors": [{"kind": ")" + a + R"("}, {"kind": ")" + b +
                                 R"("}]})");
    };
    for (const char* other : {"big ball ", "bigball", R"(big\tball)", R"(big\u00A0Ball)"}) {
        CHECK(kinds("big ball", other).starts_with("/actors/1/kind: "));
    }
    CHECK(kinds("épée łódź", "ÉPÉE ŁÓDŹ") != "accepted");
    CHECK(kinds("стена τοίχος", "СТЕНА ΤΟΊΧΟΣ") != "accepted");
    CHECK(kinds("ball", "ball") == "accepted");
    CHECK(kinds("epee", "épée") == "accepted");
}

TEST_CASE("channels that differ only in case or white space are refused") {
    CHECK(refusal_of<Scene>(responding("Wall", "wall"))
              .starts_with(R"(/actors/0/colliders/0/responses/Wall: "Wall" differs from the )"
                           R"(channel "wall")"));
    CHECK(refusal_of<Scene>(responding("Default", "wall")) != "accepted");
    CHECK(refusal_of<Scene>(responding("* ", "wall")) != "accepted");
    CHECK(refusal_of<Scene>(R"({"templates": {"a": )" + with_collider(R"("channel": "wall")") +
                            R"(}, "actors": [)" + with_collider(R"("channel": "wall ")") + "]}")
              .starts_with("/actors/0/colliders/0/channel: "));
    CHECK(refusal_of<Scene>(R"({"templates": {"Wall": )" + with_collider(R"("channel": "wall")") +
                            "}}") == "accepted");
}

TEST_CASE("a snapshot with kinds that a scene could not have still loads") {
    const Scene scene{.actors = {{.kind = "ball"}, {.kind = "Ball"}}};
    const World world = *World::create(game<EveryType>(), scene);
    CHECK(load_snapshot(save_snapshot(world), games<EveryType>())->hash() == world.hash());
}

TEST_CASE("a response that is close to a channel is named") {
    CHECK(warnings_of(responding("flor", "floor")) ==
          Strings{R"(/actors/0/colliders/0/responses/flor: no collider has the channel "flor"; )"
                  R"(did you mean "floor"?)"});
    for (const char* typo : {"floors", "folor", "flaor", "Flor", "floor2"}) {
        CHECK(warnings_of(responding(typo, "floor")).size() == 1);
    }
    CHECK(warnings_of(responding("projektle", "projectile")).size() == 1);
    CHECK(warnings_of(responding("стина", "стена")).size() == 1);

    CHECK(warnings_of(responding(GENERATE("floor", "shot", "door", "*"), "floor")).empty());
    CHECK(warnings_of(responding("team2", "team1")).empty());
    CHECK(warnings_of(responding("team_b", "team_a")).empty());
    CHECK(warnings_of(responding("b", "a")).empty());
}

TEST_CASE("a bare actor whose kind is close to a template's is named") {
    const auto places = [](const std::string& kind, const std::string& rest = "") {
        return places_warned_of(R"({"templates": {"ball": {}, "café": {}}, "actors": [{"kind": ")" +
                                kind + '"' + rest + "}]}");
    };
    for (const char* typo : {"bal", "ball.", "ｂａｌｌ", R"(cafe\u0301)"}) {
        CHECK(places(typo) == Strings{"/actors/0/kind"});
    }
    CHECK(places("ball").empty());
    CHECK(places("spawn").empty());
    CHECK(places("wall", R"(, "collider2d": {"w": 1, "h": 1})").empty());
}

TEST_CASE("a quaternion longer than 2 is named wherever it is") {
    CHECK(places_warned_of(R"({"templates": {"a/b": {"rotation": [0, 1, 0, 90]}}, "actors": [
              {"rotation": [1, 1, 1, 1], "vars": {"turn": [90, 0, 0, 1], "weights": [9, 9, 9, 9]}},
              {"rotation": {"degrees": [0, 90, 0]}}, )" +
                           with_collider(R"("rotation": [0, 0, 2.01, 0])") + "]}") ==
          Strings{"/templates/a~1b/rotation", "/actors/0/vars/turn",
                  "/actors/2/colliders/0/rotation"});
}

TEST_CASE("a map that 2D bodies would fall through is named") {
    CHECK(places_warned_of(R"({"map": ["#"], "actors": [{"body": {}}]})") == Strings{"/map"});
    CHECK(places_warned_of(R"({"map": ["#"], "templates": {"a": {"body": {}}}})") ==
          Strings{"/map"});
    CHECK(warnings_of(R"({"map": ["#"], "actors": [{"body": null}]})").empty());
    CHECK(warnings_of(R"({"actors": [{"body": {}}]})").empty());
    CHECK(warnings_of(R"({"map": ["#"], "solids": {"tile": 8, "wall": "#"},
                          "actors": [{"body": {}}]})")
              .empty());
}

TEST_CASE("a position on an actor with only 2D components is named") {
    CHECK(places_warned_of(R"({"templates": {"flat": {"body": {}}, "solid": )" +
                           with_collider(R"("name": "")") + R"(}, "actors": [
              {"position": [1, 2, 0], "collider2d": {"w": 1, "h": 1}},
              {"position": [1, 2, 0], "kind": "flat"},
              {"position": [1, 2, 0], "kind": "flat", "body": null},
              {"position": [1, 2, 0], "kind": "solid", "body": {}},
              {"position": [0, 0, 0], "body": {}},
              {"position": [1, 2, 0]}]})") == Strings{"/actors/0/position", "/actors/1/position"});
}

TEST_CASE("a box that its actor's scale shears is named, unless the scene pins rules 1") {
    const auto turned = [](const std::string& degrees) {
        return R"("colliders": [{"shape": {"type": "box", "half_extents": [1, 1, 1]},
                                 "rotation": {"degrees": [0, 0, )" +
               degrees + "]}}]";
    };
    const std::string scene = R"("templates": {"ramp": {)" + turned("30") + R"(}}, "actors": [
        {"scale": [4, 1, 1], )" +
                              turned("30") + R"(}, {"scale": [4, 1, 1], )" + turned("90") + R"(},
        {"kind": "ramp", "scale": [-2, 2, 7]}, {"kind": "ramp", "scale": [1, 2, 1]}]})";
    CHECK(places_warned_of("{" + scene) == Strings{"/actors/0/colliders/0", "/actors/3/scale"});
    CHECK(warnings_of(R"({"rules": 1, )" + scene).empty());
}

TEST_CASE("a repeated mistake is counted, and hides no other") {
    std::string scene = R"({"actors": [)";
    for (int i = 0; i < 100; ++i) scene += R"({"rotation": [0, 1, 0, 90]}, )";
    const Strings warnings = warnings_of(scene + R"({"position": [1, 0, 0], "body": {}}]})");
    REQUIRE(warnings.size() == 21);
    CHECK(warnings[19].ends_with("(and 80 more like it)"));
    CHECK(warnings[20].starts_with("/actors/100/position"));
}

TEST_CASE("the stock games' scenes have no warnings") {
    for (const Game* game : latest_games(stock_games())) {
        Strings warnings;
        CHECK(json::read_scene(game->demo()->scene, {game}, warnings));
        CHECK(warnings == Strings{});
    }
}

TEST_CASE("degrees turn about Z, then X, then Y") {
    Random random{1};
    const auto angle = [&random] {
        return static_cast<double>(random.integer(0, 16'000)) / 8 - 1000;
    };
    for (int round = 0; round < 200; ++round) {
        const std::array degrees{angle(), angle(), angle()};
        double x = 1000;
        double y = 2000;
        double z = 3000;
        turn_in_plane(x, y, degrees[2]);
        turn_in_plane(y, z, degrees[0]);
        turn_in_plane(z, x, degrees[1]);
        const Vec3 turned = from_json<Quat>(in_degrees(degrees[0], degrees[1], degrees[2])) *
                            Vec3{1000, 2000, 3000};
        const auto error = [](Fixed got, double wanted) {
            return static_cast<double>(got.raw()) / Fixed::raw_one - wanted;
        };
        CHECK(std::hypot(error(turned.x, x), error(turned.y, y), error(turned.z, z)) < 1e-4);
    }
}

TEST_CASE("right angles in degrees are exact") {
    CHECK(from_json<Quat>(in_degrees(0, 0, 0)) == Quat{});
    CHECK(from_json<Quat>(in_degrees(0, 90, 0)) == from_json<Quat>("[0, 1, 0, 1]"));
    CHECK(from_json<Quat>(in_degrees(-90, 0, 720)) == from_json<Quat>("[-1, 0, 0, 1]"));
    CHECK(from_json<Quat>(in_degrees(0, 0, 180)) == from_json<Quat>("[0, 0, 1, 0]"));
    CHECK(from_json<Quat>(in_degrees(90, 90, 0)) == from_json<Quat>("[1, 1, -1, 1]"));
}

TEST_CASE("degrees are read wherever a rotation is") {
    const auto frame = [](const std::string& turn) {
        return from_json<Frame>(R"({"tick": 1, "commands": [{"op": "set", "id": 1, "rotation": )" +
                                turn + R"(, "vars": {"turn": )" + turn +
                                R"(}}, {"op": "spawn", "actor": )" +
                                with_collider(R"("rotation": )" + turn) + "}]}");
    };
    const std::string turn = in_degrees(0, 90, 0);
    CHECK(frame(turn) == frame("[0, 1, 0, 1]"));
    CHECK(from_json<Camera>(R"({"rotation": )" + turn + "}").rotation == from_json<Quat>(turn));
    CHECK(from_json<Value>(turn) == Value{from_json<Quat>(turn)});

    CHECK(refusal_of<Quat>("[0, 90, 0]") ==
          R"(expected a quaternion [x, y, z, w] or {"degrees": [x, y, z]}, found a list of 3)");
    CHECK(refusal_of<Quat>(R"({"degrees": 90})").starts_with("/degrees: expected a vector"));
    CHECK(refusal_of<Quat>(R"({"radians": [0, 1, 0]})").starts_with("/radians: unknown key"));
}

TEST_CASE("text in another encoding is refused with the advice to save it as UTF-8") {
    using namespace std::string_view_literals;
    const std::string_view text = GENERATE("{\"game\": \"caf\xE9\"}"sv, "{\xA0}"sv,
                                           "{\x93game\x94: 1}"sv, "\xFF\xFE{\0}\0"sv);
    CHECK(refusal_of<Scene>(text).ends_with("save the file as UTF-8"));
    CHECK(json::read_frames(text, game<EveryType>()).error().message.ends_with("as UTF-8"));
    CHECK(refusal_of<Scene>("{“game”: 1}").ends_with("expected a key in double quotes"));
}

}  // namespace bitstep::test
