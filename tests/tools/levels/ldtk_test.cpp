#include <string>

#include "../../sim/movement/playground.hpp"
#include "level_support.hpp"

namespace bitstep::test {
namespace {

const std::string ldtk_definitions = R"("defs": {"layers": [{"identifier": "Grid",
    "intGridValuesGroups": [{"uid": 1, "identifier": "walls"}],
    "intGridValues": [{"value": 1, "identifier": "dirt", "groupUid": 1},
                      {"value": 2, "identifier": "ladder", "groupUid": 0},
                      {"value": 3, "identifier": null, "groupUid": 1},
                      {"value": 4, "identifier": "ice"}]}]})";

const std::string cave = R"({"identifier": "Cave", "iid": "c-1", "pxWid": 48, "pxHei": 48,
  "layerInstances": [
    {"__identifier": "Things", "__type": "Entities", "__gridSize": 4, "__pxTotalOffsetX": 2,
     "entityInstances": [
        {"__identifier": "Crate", "px": [20, 32], "__pivot": [0.5, 1], "width": 12, "height": 8},
        {"__identifier": "Player", "px": [0, 0], "__pivot": [0, 0], "width": 8, "height": 8}]},
    {"__identifier": "Planks", "__type": "Tiles", "__gridSize": 8, "__pxTotalOffsetY": 8,
     "gridTiles": [{"px": [8, 0], "t": 0}]},
    {"__identifier": "Grid", "__type": "IntGrid", "__gridSize": 16, "__cWid": 3, "__cHei": 3,
     "intGridCsv": [0, 0, 0,  0, 2, 3,  1, 1, 1]}]})";

const std::string project = "{" + ldtk_definitions + R"(, "levels": [)" + cave + R"(,
    {"identifier": "Far", "layerInstances": null, "externalRelPath": "w/Far.ldtkl"}]})";

}  // namespace

TEST_CASE("IntGrid values are chosen by number, identifier or group") {
    const std::string choice = GENERATE("Grid:1,3", "Grid:dirt, 3,ice", "Grid:walls");
    const auto level =
        imported(project, {.solid = {choice}, .one_way = {"Grid:ladder"}, .level = "Cave"});
    CHECK(level.scene.map == Rows{"...", ".-#", "###"});
    CHECK(level.warnings.empty());
    CHECK(error_of(project, {.solid = {"Grid:lava"}})
              .starts_with(R"(layer "Grid" has no value "lava"; its values are "1", "2")"));
}

TEST_CASE("taking the first level, or every value, gives a warning") {
    const auto level = imported(project, {.solid = {"Grid"}});
    CHECK(level.scene.map == Rows{"...", ".##", "###"});
    CHECK(warns(level, R"(the first of "Cave", "Far")"));
    CHECK(warns(level, "2 ladder"));
}

TEST_CASE("a level is found by name, iid or number, in any world or file") {
    const Rows expected{"...", "..#", "..."};
    levels::Options options{.solid = {"Grid:3"}, .read_file = folder_of({{"w/Far.ldtkl", cave}})};
    CHECK(imported(cave, options).scene.map == expected);
    CHECK(
        imported(R"({"levels": [], "worlds": [{"levels": [)" + cave + "]}]}", options).scene.map ==
        expected);
    for (const char* name : {"c-1", "0", "Far", "1"}) {
        options.level = name;
        CHECK(imported(project, options).scene.map == expected);
    }
    CHECK(error_of(project, {.solid = {"Grid"}, .level = "2"}) ==
          R"(no level "2"; the levels are "Cave", "Far")");
    CHECK(error_of(project, {.solid = {"Grid"}, .level = "Far", .read_file = folder_of({})}) ==
          "/levels/1/externalRelPath: w/Far.ldtkl: no such file");
}

TEST_CASE("layers with different grids share the finest, and entities are boxes") {
    const auto level =
        imported(project, {.solid = {"Grid:3", "Things:Crate"}, .one_way = {"Planks"}});
    CHECK(level.scene.solids->tile == 8);
    CHECK(level.scene.map == Rows{"......", ".-....", "....##", "....##", "......", "......"});
    CHECK(boxes(level) == Rects{{16, 24, 12, 8}});
}

TEST_CASE("a centred entity of odd size is where LDtk draws it, in any role") {
    const std::string text = R"({"identifier": "A", "pxWid": 64, "pxHei": 64, "layerInstances": [
      {"__identifier": "E", "__type": "Entities", "__gridSize": 16, "entityInstances": [
        {"__identifier": "Gate", "px": [20, 30], "__pivot": [0.5, 0.5], "width": 9, "height": 5,
         "fieldInstances": [{"__identifier": "locked", "__value": true},
                            {"__identifier": "key", "__value": null}]}]}]})";
    CHECK(boxes(imported(text, {.solid = {"E"}})) == Rects{{16, 28, 9, 5}});
    CHECK(boxes(imported(text, {.trigger = {"E:locked=true"}})) == Rects{{16, 28, 9, 5}});
    CHECK(boxes(imported(text, {.marker = {"E:Gate"}})) == Rects{{16, 28, 0, 0}});
}

TEST_CASE("bodies dropped into an imported level land where it says") {
    Scene scene =
        imported(project, {.solid = {"Grid:walls", "Things:Crate"}, .one_way = {"Planks"}}).scene;
    scene.game = "idle";
    auto world = World::create(game<IdleGame>(), scene);
    REQUIRE(world.ok());
    const auto [x, floor] =
        GENERATE(std::pair{0, 32}, std::pair{10, 8}, std::pair{20, 24}, std::pair{40, 16});
    const ActorId body = add_body(*world, {x, 0, 4, 4}, {.gravity = 0.5_fx});
    step(*world, 20);
    CHECK(is_at(*world, body, x, floor - 4));
    CHECK(world->body(body)->on_ground);
}

}  // namespace bitstep::test
