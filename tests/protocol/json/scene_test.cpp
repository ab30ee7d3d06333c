#include "json_support.hpp"

namespace bitstep::test {
namespace {

constexpr std::string_view full_scene = R"({
  "rules": 1, "game_version": 1,
  "seed": 7, "tick_rate": 30, "max_pairs": 9, "vars": {"wind": 2},
  "templates": {"crate": {"scale": [2, 2, 2]}},
  "map": ["..é.", "#--#"], "solids": {"tile": 16, "wall": "█", "oneway": "-"},
  "actors": [
    {"id": 3, "name": "sol \"é\"", "kind": "crate", "position": [0, -0.5, 0],
     "colliders": [{"shape": {"type": "capsule", "radius": 1, "half_height": 0}, "enabled": false,
                    "channel": "wall", "responses": {"*": "block", "ghost": "ignore"}}],
     "vars": {"mood": "angry", "weights": [1, 2, 3], "aim": [1, 2, 3], "count": 1, "speed": 1}},
    {"position2d": {"x": 20}, "body": {"gravity": 0.25, "policy": 1}, "collider2d": null}]})";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result{text};
    for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size()) {
        result.replace(at, from.size(), to);
    }
    return result;
}

std::string actor_refusal(const std::string& actor) {
    return refusal_of<Scene>(R"({"actors": [{}, )" + actor + "]}");
}

}  // namespace

TEST_CASE("a scene is read field by field, and written back") {
    const Scene scene = from_json<Scene>(full_scene);
    CHECK(scene.seed == 7);
    CHECK(scene.tick_rate == 30);
    CHECK(scene.vars == Values{{"wind", Fixed{2}}});
    CHECK(scene.templates.find("crate")->scale == Vec3{2, 2, 2});
    CHECK(scene.map == std::vector<Text>{"..é.", "#--#"});
    CHECK(scene.solids == Solids{16, U'█', U'-'});

    const Collider collider{.shape = Capsule{1, 0},
                            .enabled = false,
                            .channel = "wall",
                            .responses = {{"*", Response::block}, {"ghost", Response::ignore}}};
    const ActorPatch first{.id = ActorId{3},
                           .name = "sol \"é\"",
                           .kind = "crate",
                           .position = Vec3{0, -0.5_fx, 0},
                           .colliders = std::vector{collider},
                           .vars = {{"mood", "angry"},
                                    {"weights", Value::List{Fixed{1}, Fixed{2}, Fixed{3}}},
                                    {"aim", Vec3{1, 2, 3}},
                                    {"count", 1},
                                    {"speed", Fixed{1}}}};
    const ActorPatch second{.position2d = PointPatch{.x = 20},
                            .body = BodyPatch{.gravity = 0.25_fx, .policy = Policy::top_down},
                            .collider2d = Removed{}};
    CHECK(scene.actors == std::vector{first, second});
    CHECK(from_json<Scene>(to_json(scene)) == scene);
    CHECK(to_json(Scene{}) == "{}");
}

TEST_CASE("a scene as people save it is the same scene") {
    const std::string clean{full_scene};
    for (const std::string& text :
         {"\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\r\n"), "// level\n" + clean + "// end",
          replaced(clean, "\n", " /* a\n b */\n\n\t"), replaced(clean, "\"id\": 3", "\"id\": 3.0"),
          replaced(clean, "é", "\\u00e9"),
          R"({"$schema": "scene.schema.json",)" + clean.substr(1)}) {
        CHECK(from_json<Scene>(text) == from_json<Scene>(clean));
    }
}

TEST_CASE("a wrong value is refused with its place and what was expected") {
    CHECK(actor_refusal(R"({"position": [0, 1]})") ==
          "/actors/1/position: expected a vector [x, y, z], found a list of 2");
    CHECK(actor_refusal(R"({"position": [0, 2e6, 0]})") ==
          "/actors/1/position/1: expected a number from -1000000 to 1000000, found 2000000.0");
    CHECK(
        actor_refusal(R"({"colliders": [{"shape": {"type": "cone"}}]})") ==
        R"(/actors/1/colliders/0/shape/type: expected "box", "sphere" or "capsule", found "cone")");
    CHECK(actor_refusal(R"({"colliders": [{}]})") ==
          "/actors/1/colliders/0/shape: this key is required, but missing");
    CHECK(actor_refusal(R"({"body": {"on_ground": 1}})") ==
          "/actors/1/body/on_ground: expected true or false, found 1");
    CHECK(actor_refusal(R"({"vars": {"mood": "sad"}})") ==
          R"(/actors/1/vars/mood: expected "calm" or "angry", found "sad")");
    CHECK(actor_refusal(R"({"vars": {"path": [[0, 0, 0], 4]}})")
              .starts_with("/actors/1/vars/path/1: "));
    CHECK(actor_refusal(R"({"name": null})") == "/actors/1/name: expected a string, found null");
    CHECK(refusal_of<Scene>("[]") == "expected an object, found a list of 0");
    CHECK(refusal_of<Scene>(R"({"solids": {"tile": 8, "wall": "##"}})")
              .starts_with("/solids/wall: "));
    CHECK(refusal_of<Scene>(R"({"game": "chess", "vars": {"a": 1}})").starts_with("/game: "));
}

TEST_CASE("an unknown key is refused with the known ones, ahead of the key that it stands for") {
    CHECK(actor_refusal(R"({"colliders": [{"shape": {"type": "sphere", "raduis": 1}}]})") ==
          R"(/actors/1/colliders/0/shape/raduis: unknown key; expected "type" or "radius")");
    CHECK(refusal_of<Scene>(R"({"vars": {"speed": 1}})") ==
          R"(/vars/speed: unknown name; expected "wind")");
    CHECK(refusal_of<Scene>(R"({"a/b~": 1})").starts_with("/a~1b~0: unknown key"));
}

TEST_CASE("a duplicate key is refused") {
    CHECK(actor_refusal(R"({"body": {"vx": 1, "vy": 1, "vx": 2}})") ==
          "/actors/1/body/vx: this key appears twice");
}

TEST_CASE("bad syntax is refused with its line and column") {
    CHECK(
        refusal_of<Scene>("{\n \"é\": 1,\n \"éé\": ]}").starts_with("line 3, column 8: not JSON"));
    CHECK(refusal_of<Scene>(GENERATE("", "\r\n")) == "line 1, column 1: not JSON: it is empty");
    CHECK(refusal_of<Scene>("{\"seed\": 1,\n}") ==
          "line 2, column 1: not JSON: remove the comma after the last item");
    CHECK(refusal_of<Scene>("{'seed': 1}").ends_with("expected a key in double quotes"));
    CHECK(refusal_of<Scene>("{\"game\": 'a'}").ends_with("text in double quotes"));
    CHECK(refusal_of<Scene>("{} {}").starts_with("line 1, column 4: "));
    CHECK(refusal_of<Scene>("{\"seed\": 1e999}") ==
          "line 1, column 14: the number 1e999 is too large");
    CHECK(refusal_of<Scene>("{\"game\": \"caf\xE9\"}").find("UTF-8") != std::string::npos);
    CHECK(refusal_of<Scene>({"{}\0x", 4}).find("zero byte") != std::string::npos);
}

TEST_CASE("too many actors are refused before any is read") {
    std::string scene = R"({"actors": [0)";
    for (std::size_t i = 0; i < actors_max; ++i) scene += ",0";
    CHECK(refusal_of<Scene>(scene + "]}") == "/actors: more than the limit of 1000000 actors");
}

TEST_CASE("nesting stops at 64") {
    const auto nested = [](std::size_t depth) {
        return json::parse(std::string(depth, '[') + std::string(depth, ']'));
    };
    CHECK(nested(64));
    CHECK_FALSE(nested(65));
    CHECK(nested(1'000'000).error().message.find("64") != std::string::npos);
}

TEST_CASE("an error does not repeat a huge input") {
    const std::string huge(100'000, 'x');
    for (const std::string& text :
         {"{\"" + huge, "{\"" + huge + "\": 1}", "{\"seed\": \"" + huge + "\"}"}) {
        CHECK(refusal_of<Scene>(text).size() < 400);
    }
}

TEST_CASE("the state of an actor pastes into a scene") {
    Scene scene = from_json<Scene>(full_scene);
    scene.actors[1].collider2d = Collider2dPatch{.w = 4, .h = 4};
    World world = *World::create(game<EveryType>(), scene);
    REQUIRE(world.step());

    Scene pasted = scene;
    pasted.actors.clear();
    for (const ActorId id : world.actors()) {
        const std::string state = to_json(*world.actor(id));
        CHECK(from_json<Actor>(state) == world.actor(id));
        pasted.actors.push_back(from_json<ActorPatch>(state));
    }
    const World copy = *World::create(game<EveryType>(), pasted);
    for (const ActorId id : world.actors()) CHECK(copy.actor(id) == world.actor(id));
}

}  // namespace bitstep::test
