#include <string>

#include "bitstep/json.hpp"
#include "cli_support.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace bitstep::test {
namespace {

constexpr const char* infinite_map = R"({"infinite": true, "tilewidth": 8, "tileheight": 8,
  "tilesets": [{"firstgid": 1, "source": "set.tsj"}],
  "layers": [
    {"type": "tilelayer", "name": "Sol é",
     "chunks": [{"x": -2, "y": 0, "width": 2, "height": 2, "data": [0, 0, 1, 2]}]},
    {"type": "objectgroup", "name": "Ledges",
     "objects": [{"name": "a \"b\"", "x": -16, "y": 2, "width": 8, "height": 1}]}]})";

constexpr const char* round_tileset = R"({"tiles": [
  {"id": 1, "objectgroup": {"objects": [{"x": 0, "y": 0, "ellipse": true}]}}]})";

}  // namespace

TEST_CASE("import prints a scene that loads, and its warnings apart") {
    const TempFolder folder;
    folder.write("set.tsj", round_tileset);
    const std::string path = folder.write("map.tmj", infinite_map);
    const CliRun run = run_cli({"import", "--solid", "Sol é", "--one-way", "Ledges", path});
    REQUIRE(run.exit == 0);
    CHECK(run.says("tile 2 is taken whole: boxes cannot express an ellipse"));
    CHECK(run.says("moved by (16, 0) px"));
    CHECK(run.says("3 x 2 cells of 8 px: 2 solid, 0 one-way; actors: 1"));

    const Result<Scene> scene = json::read_scene(run.out, stock_games());
    REQUIRE(scene.ok());
    const Result<World> world = World::create(stock_games(), *scene);
    REQUIRE(world.ok());
    CHECK(world->map() == std::vector<Text>{"...", "##."});
    const ActorId ledge = world->find("a \"b\"");
    CHECK(world->position2d(ledge) == Point{0, 2});
    CHECK(world->collider2d(ledge) == Collider2d{.w = 8, .h = 1, .one_way = true});
}

TEST_CASE("the level can stand anywhere among import's flags") {
    const TempFolder folder;
    folder.write("set.tsj", round_tileset);
    const std::string path = folder.write("map.tmj", infinite_map);
    const CliRun listed = run_cli({"import", path, "--solid", "Sol é", "Ledges"});
    REQUIRE(listed.exit == 0);
    CHECK(run_cli({"import", "--solid", "Sol é", path, "--solid", "Ledges"}).out == listed.out);
    CHECK(run_cli({"import", "--solid", "Sol é", "--solid", "Ledges", path}).out == listed.out);
}

TEST_CASE("import reads XML, and makes triggers and markers") {
    const TempFolder folder;
    folder.write("set.tsx", R"(<tileset tilewidth="8" tileheight="8"><tile id="1"><properties>
        <property name="collides" type="bool" value="true"/></properties></tile></tileset>)");
    const std::string path = folder.write("map.tmx", R"(
      <map width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="set.tsx"/>
        <layer name="World" width="2" height="1"><data encoding="csv">1,2</data></layer>
        <objectgroup name="Things"><object name="door" x="1" y="2" width="3" height="4"/>
          <object name="hero" x="5" y="6"><point/></object></objectgroup></map>)");
    const CliRun run = run_cli({"import", path, "--solid", "World:collides=true", "--trigger",
                                "Things", "--marker", "Things:hero"});
    REQUIRE(run.exit == 0);
    CHECK_FALSE(run.says("warning"));

    const Result<World> world =
        World::create(stock_games(), *json::read_scene(run.out, stock_games()));
    REQUIRE(world.ok());
    CHECK(world->map() == std::vector<Text>{".#"});
    CHECK(world->collider2d(world->find("door")) == Collider2d{.w = 3, .h = 4, .is_trigger = true});
    CHECK(world->position2d(world->find("hero")) == Point{5, 6});
    CHECK_FALSE(world->collider2d(world->find("hero")));
}

TEST_CASE("import opens the edges that it is given, and names an unknown one") {
    const TempFolder folder;
    folder.write("set.tsj", round_tileset);
    const std::string path = folder.write("map.tmj", infinite_map);
    const CliRun run = run_cli({"import", path, "--open-edges", "bottom, left", "--open-edges",
                                "left", "--solid", "Sol é"});
    REQUIRE(run.exit == 0);
    CHECK(json::read_scene(run.out, stock_games())->solids->open_edges ==
          std::vector{Edge::left, Edge::bottom});

    const CliRun refused = run_cli({"import", path, "--solid", "Sol é", "--open-edges", "down"});
    CHECK(refused.exit == 2);
    CHECK(refused.out.empty());
    CHECK(refused.says(R"(unknown side "down"; expected one of left, right, top, bottom)"));
}

TEST_CASE("import names the file and the cause, and prints no scene") {
    const TempFolder folder;
    const std::string path = folder.write("map.tmj", infinite_map);
    const auto refused = [](const std::string& file, const std::string& layer,
                            const std::string& words) {
        const CliRun run = run_cli({"import", file, "--solid", layer});
        return run.exit == 2 && run.out.empty() && run.says(file) && run.says(words);
    };
    CHECK(refused(path, "Walls", R"(the layers are "Sol é", "Ledges")"));
    CHECK(refused(path, "Sol é", R"(tileset "set.tsj": cannot read it)"));
    CHECK(refused(folder.write("cut.tmj", "{\"layers\": ["), "Walls", "line 1"));
    CHECK(refused(folder / "none.tmj", "Walls", "No such file"));
}

}  // namespace bitstep::test
