#include <string>

#include "level_support.hpp"

namespace bitstep::test {
namespace {

// Three cells by two, of 16 pixels.
std::string tiled(const std::string& layers, const std::string& rest = "") {
    return R"({"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": [)" + layers +
           "]" + (rest.empty() ? "" : ", " + rest) + "}";
}

std::string tiles(const std::string& name, const std::string& data) {
    return R"({"type": "tilelayer", "width": 3, "height": 2, "name": ")" + name + R"(", "data": )" +
           data + "}";
}

std::string packed(const std::string& data, const std::string& compression) {
    return tiled(tiles(
        "L", '"' + data + R"(", "encoding": "base64", "compression": ")" + compression + '"'));
}

std::string objects(const std::string& items) {
    return R"({"type": "objectgroup", "name": "L", "objects": [)" + items + "]}";
}

const levels::Options solid_l{.solid = {"L"}};

// Tile 1 is the lower half of its cell, tile 2 a slope and tile 3 all of its cell.
const std::string shaped_tiles = R"("tilewidth": 16, "tileheight": 16, "tiles": [
    {"id": 0, "type": "slab", "objectgroup": {"objects": [{"x": 0, "y": 8, "width": 16, "height": 8}]}},
    {"id": 1, "objectgroup": {"objects": [{"x": 0, "y": 16,
        "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": 0}, {"x": 16, "y": -16}]}]}},
    {"id": 2, "objectgroup": {"objects": [{"x": 0.1, "y": 0, "width": 15.8, "height": 16}]}}])";

}  // namespace

TEST_CASE("every encoding of a tile layer gives the same map, whatever the flip flags") {
    const std::string text =
        GENERATE(tiled(tiles("L", "[0, 2147483649, 2147483648, 1.0, 0, 4026531842]")),
                 packed("AAAAAAEAAIAAAACAAQAAAAAAAAACAADw", ""),
                 packed("\\n  AAAAAAEAAIAAAACAAQAAAAAAAAACAADw\\n", ""),
                 packed("eJxjYGBgYGRgaABSDUAaDJgYGD4AABAwAfU=", "zlib"),
                 packed("H4sIAAAAAAACA2NgYGBgZGBoAFINQBoMmBgYPgAAYWlRUBgAAAA=", "gzip"),
                 packed("KLUv/QBYwQAAAAAAAAEAAIAAAACAAQAAAAAAAAACAADw", "zstd"));
    const auto level = imported("\xEF\xBB\xBF" + text, solid_l);
    CHECK(level.scene.map == Rows{".#.", "#.#"});
    CHECK(level.scene.solids == Solids{16, U'#', U'-'});
    CHECK(level.scene.actors.empty());
    CHECK(level.warnings.empty());
}

TEST_CASE("broken tile data is refused with its place") {
    const auto why = [](const std::string& text) { return error_of(text, solid_l); };
    CHECK(why(tiled(tiles("L", "[1, 2]"))) == "/layers/0/data: expected 6 cells, found 2");
    CHECK(why(tiled(tiles("L", "[0, 0, -1, 0, 0, 0]"))) ==
          "/layers/0/data/2: expected a whole number from 0 to 4294967295, found -1");
    CHECK(why(packed("AA!A", "")) == "/layers/0/data: not base64");
    CHECK(why(packed("AAAA", "")) == "/layers/0/data: expected 24 bytes for 6 cells, found 3");
    CHECK(why(packed("eJxjYGBgYGRg", "zlib")) ==
          "/layers/0/data: cannot be unpacked: it is cut short");
    CHECK(why(packed("eJztwQENAAAAwqD3T20ON6AAAAAAAAAAAADg3wAnEAAB", "zlib")) ==
          "/layers/0/data: unpacks to more than its 6 cells");
    CHECK(why(packed("KLUv/QRoTAAACAABAPz/ORACAgAQAAIAEAACABAAAgAQAAIAEAACABAAAxIKAMyuyjk=",
                     "zstd")) == "/layers/0/data: unpacks to more than its 6 cells");
    CHECK(
        why(packed("KLUv/QBYwQAAAAAA", "zstd")).starts_with("/layers/0/data: cannot be unpacked"));
    CHECK(why(packed("KLUv/QBYIQAAAQAAAA==", "zstd")) ==
          "/layers/0/data: expected 24 bytes for 6 cells, found 4");
    CHECK(why(packed("AAAA", "lzma")) ==
          "/layers/0/compression: expected zlib, gzip or zstd, found lzma");
}

TEST_CASE("what is not an orthogonal Tiled map of a size that fits is refused") {
    const std::string layer = tiles("L", "[]");
    CHECK(error_of("[]", solid_l) == "expected an object, found array");
    CHECK(error_of("{}", solid_l).starts_with("not a Tiled map"));
    CHECK(error_of(R"({"layers": []})", solid_l) == "/tilewidth: missing");
    CHECK(error_of(tiled(layer, R"("orientation": "isometric")"), solid_l)
              .starts_with("/orientation: the map is isometric"));
    const std::string far =
        R"({"type": "tilelayer", "name": "L", "chunks": [{"x": 900000, "y": 0, "width": 1, "height": 1, "data": [1]}]})";
    CHECK(error_of(tiled(far, R"("infinite": true)"), solid_l)
              .starts_with("the level is 900001 x 1 cells"));
}

TEST_CASE("too many cells in all are refused before any layer is decompressed") {
    const std::string layer =
        R"({"type": "tilelayer", "name": "L", "width": 8192, "height": 8192, "data": "?"})";
    std::string layers = layer;
    for (int i = 0; i < 16; ++i) layers += "," + layer;
    CHECK(error_of(tiled(layers), solid_l) == "the chosen layers have more than 1073741824 cells");
}

TEST_CASE("layers are chosen by name, path or group, and the narrower choice wins") {
    const std::string text = tiled(
        tiles("a:b", "[1, 0, 0, 0, 0, 0]") + R"(, {"type": "group", "name": "Cave", "layers": [)" +
        tiles("Rock", "[0, 0, 0, 1, 2, 0]") + "," + tiles("Ledge", "[0, 1, 0, 1, 0, 0]") +
        R"(, {"type": "imagelayer", "name": "Sky"}]})");
    CHECK(imported(text, {.solid = {"a:b", "Cave/Rock"}}).scene.map == Rows{"#..", "##."});
    CHECK(imported(text, {.solid = {"Rock"}, .one_way = {"Rock: 2"}}).scene.map ==
          Rows{"...", "#-."});
    const auto level = imported(text, {.solid = {"Cave"}, .one_way = {"Ledge"}});
    CHECK(level.scene.map == Rows{".-.", "##."});
    CHECK(warns(level, "Cave/Sky"));

    const std::string layers = R"(the layers are "a:b", "Cave/Rock", "Cave/Ledge", "Cave/Sky")";
    CHECK(error_of(text, {.solid = {"rock"}}) == R"(no layer "rock"; )" + layers);
    CHECK(error_of(text, {}).ends_with(layers));
    CHECK(error_of(text, {.solid = {"Rock:3"}}) ==
          R"(layer "Rock" has no value "3"; its values are "1", "2")");
    CHECK(error_of(text, {.solid = {"Rock"}, .one_way = {"Cave/Rock"}})
              .ends_with("cannot be both solid and one-way"));
}

TEST_CASE("negative origins move cells and objects alike") {
    const std::string text = tiled(R"(
        {"type": "tilelayer", "name": "Art", "chunks": [{"x": -4, "y": 0, "width": 1, "height": 1, "data": [9]}]},
        {"type": "tilelayer", "name": "T", "chunks": [
            {"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 0]},
            {"x": 0, "y": 0, "width": 2, "height": 1, "data": [0, 1]}]},)" +
                                       objects(R"({"x": -32, "y": -20, "width": 16, "height": 4})"),
                                   R"("infinite": true)");
    const auto level = imported(text, {.solid = {"T", "L"}});
    CHECK(level.shift == Point{64, 32});
    CHECK(level.scene.map == Rows{"......", "..#...", ".....#"});
    CHECK(boxes(level) == Rects{{32, 12, 16, 4}});
}

TEST_CASE("offsets add up through groups, and cells off the grid become boxes") {
    const auto offset_by = [](const std::string& x) {
        return imported(
            tiled(R"({"type": "group", "name": "G", "offsety": 16, "offsetx": 6, "layers": [)" +
                  tiles("L", R"([1, 1, 0, 0, 0, 0], "offsetx": )" + x) + "]}"),
            solid_l);
    };
    CHECK(offset_by("10").scene.map == Rows{"...", ".##"});
    CHECK(boxes(offset_by("-1")) == Rects{{5, 16, 32, 16}});
}

TEST_CASE("oblong cells are made of square ones") {
    const std::string text =
        R"({"width": 3, "height": 2, "tilewidth": 8, "tileheight": 16, "layers": [)" +
        tiles("L", "[1, 0, 2, 0, 0, 0]") + "]}";
    const auto level = imported(text, {.solid = {"L:1"}, .one_way = {"L:2"}});
    CHECK(level.scene.solids->tile == 8);
    CHECK(level.scene.map == Rows{"#.-", "#..", "...", "..."});
}

TEST_CASE("objects with horizontal and vertical edges become boxes") {
    const auto of = [](const std::string& object) {
        const auto level = imported(tiled(objects(object)), solid_l);
        CHECK(level.warnings.empty());
        return boxes(level);
    };
    CHECK(of(R"({"x": -1.6, "y": 2.4, "width": 10, "height": 5.2})") == Rects{{-2, 2, 10, 6}});
    CHECK(of(R"({"x": 20, "y": 0, "width": 10, "height": 4, "rotation": 90})") ==
          Rects{{16, 0, 4, 10}});
    CHECK(of(R"({"x": 0, "y": 7, "width": 10, "height": 0})") == Rects{{0, 7, 10, 1}});
    CHECK(of(R"({"x": 9, "y": 7.4, "polyline": [{"x": 0, "y": 0}, {"x": -9, "y": 0.2}]})") ==
          Rects{{0, 7, 9, 1}});
    CHECK(of(R"({"x": 0, "y": 0, "polygon": [{"x": 0, "y": 0}, {"x": 2, "y": 0}, {"x": 2, "y": 6},
        {"x": 9, "y": 6}, {"x": 9, "y": 8}, {"x": 0, "y": 8}, {"x": 0, "y": 3}]})") ==
          Rects{{0, 0, 2, 6}, {0, 6, 9, 2}});
    CHECK(of(R"({"gid": 7, "x": 0, "y": 32, "width": 32, "height": 8})") == Rects{{0, 24, 32, 8}});
}

TEST_CASE("what boxes cannot express is named in a warning") {
    const auto level = imported(tiled(objects(R"(
        {"id": 1, "name": "ramp", "x": 3, "y": 4,
         "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0}, {"x": 9, "y": -9}]},
        {"id": 2, "x": 0, "y": 0, "polyline": [{"x": 0, "y": 0}, {"x": 5, "y": 0}, {"x": 9, "y": 4}]},
        {"id": 3, "x": 0, "y": 0, "width": 9, "height": 9, "rotation": 30},
        {"id": 4, "x": 0, "y": 0, "width": 9, "height": 9, "ellipse": true},
        {"id": 5, "x": 0, "y": 0, "point": true},
        {"id": 6, "x": 0, "y": 0})")),
                                solid_l);
    CHECK(boxes(level) == Rects{{0, 0, 5, 1}});
    REQUIRE(level.warnings.size() == 6);
    CHECK(level.warnings[0] ==
          R"(layer "L": object 1 "ramp" at (3, 4) is left out: boxes cannot express a slope)");
    for (const char* words : {"2 at (0, 0) is partly left out", "an ellipse", "a point", "no size"})
        CHECK(warns(level, words));
}

TEST_CASE("a tile's own shapes are flipped with it, and a slope stays a whole cell") {
    // Tile 1 plain, upside down and turned clockwise; then tiles 2 and 3.
    const std::string layer = tiles("L", "[1, 1073741825, 2684354561, 2, 3, 0]");
    const std::string tileset =
        GENERATE(std::string{shaped_tiles}, std::string{R"("source": "set.tsj")"});
    const auto level =
        imported(tiled(layer, R"("tilesets": [{"firstgid": 1, )" + tileset + "}]"),
                 {.solid = {"L"}, .read_file = folder_of({{"set.tsj", "{" + shaped_tiles + "}"}})});
    CHECK(boxes(level) == Rects{{0, 8, 16, 8}, {16, 0, 16, 8}, {32, 0, 8, 16}});
    CHECK(level.scene.map == Rows{"...", "##."});
    CHECK(level.warnings ==
          std::vector<std::string>{
              R"(layer "L": tile 2 is taken whole: boxes cannot express a slope)"});
}

TEST_CASE("properties are read from JSON of any Tiled version") {
    const std::string tileset = GENERATE(
        R"("tiles": [{"id": 1, "properties": [{"name": "hard", "type": "bool", "value": true}]}])",
        R"("tiles": {"1": {"type": "rock"}}, "tileproperties": {"1": {"hard": true}})");
    const std::string text = tiled(tiles("L", "[1, 2, 0, 0, 0, 0]"),
                                   R"("tilesets": [{"firstgid": 1, )" + tileset + "}]");
    CHECK(imported(text, {.solid = {"L:hard=true"}}).scene.map == Rows{".#.", "..."});
}

TEST_CASE("an object takes its size, class and tile from its template") {
    const auto files = folder_of(
        {{"t/plank.tj",
          R"({"object": {"name": "plank", "type": "wood", "width": 20, "height": 2}})"},
         {"t/slab.tj",
          R"({"tileset": {"firstgid": 1, "source": "set.tsj"}, "object": {"gid": 1, "width": 32, "height": 32}})"},
         {"t/set.tsj", R"({"objectalignment": "center", )" + shaped_tiles + "}"}});
    const auto level = imported(tiled(objects(R"({"template": "t/plank.tj", "x": 1, "y": 2},
                                                 {"template": "t/slab.tj", "x": 16, "y": 16})")),
                                {.solid = {"L:slab"}, .one_way = {"L:wood"}, .read_file = files});
    CHECK(boxes(level) == Rects{{1, 2, 20, 2}, {0, 16, 32, 16}});
    CHECK(level.scene.actors[0].name == "plank");
    CHECK(std::get<Collider2dPatch>(*level.scene.actors[0].collider2d).one_way == true);
}

}  // namespace bitstep::test
