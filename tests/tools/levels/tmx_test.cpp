// The XML syntax. What the elements mean is tested with the importer that both formats share.
#include <string>

#include "level_support.hpp"
#include "tmx_support.hpp"

namespace bitstep::test {
namespace {

std::string tmx_error(const std::string& text) {
    return error_of(text, {.solid = {"L"}});
}

std::string tmx_base64(const std::string& compression, const std::string& data) {
    return tmx_layer("<data encoding='base64' compression='" + compression + "'>\r\n   " + data +
                     "\r\n  </data>");
}

}  // namespace

TEST_CASE("every XML layer format gives the same map") {
    const std::string layer =
        GENERATE(tmx_csv("\r\n0,2147483649,0,\r\n1, 0, 2\r\n"),
                 tmx_csv("0,1,0,<!-- 7, -->1,<![CDATA[0,2]]>"),
                 tmx_layer("<data><tile/><tile gid='1'/><tile gid='0'/>"
                           "<tile gid='2147483649'/><tile/><tile gid='2'/></data>"),
                 tmx_base64("", "AAAAAAEAAIAAAA\n   CAAQAAAAAAAAACAADw"),
                 tmx_base64("zlib", "eJxjYGBgYGRgaABSDUAaDJgYGD4AABAwAfU="),
                 tmx_base64("gzip", "H4sIAAAAAAACA2NgYGBgZGBoAFINQBoMmBgYPgAAYWlRUBgAAAA="),
                 tmx_base64("zstd", "KLUv/QBYwQAAAAAAAAEAAIAAAACAAQAAAAAAAAACAADw"));
    const auto level = imported(tmx(layer), {.solid = {"L"}});
    CHECK(level.scene.map == Rows{".#.", "#.#"});
    CHECK(level.warnings.empty());
}

TEST_CASE("an infinite map imports alike from XML and from JSON") {
    const levels::Options options{.solid = {"G"}, .marker = {"O:hero"}};
    const auto from_xml = imported(R"(
      <map width="30" height="20" tilewidth="8" tileheight="8" infinite="1">
        <layer name="Empty" width="30" height="20"><data encoding="csv"/></layer>
        <group name="G" offsetx="8">
          <layer name="T" width="30" height="20"><data encoding="csv">
            <chunk x="-2" y="-1" width="2" height="1">1,0</chunk></data></layer>
          <objectgroup name="O" offsety="1.5">
            <object id="1" name="a &amp; b" width="4" height="2" rotation="90"/>
            <object id="2" x="1" y="2"><polyline points="0,0  4.0,0"/></object>
            <object id="3" width="4" height="4"><text>Hi</text></object>
            <object id="4" class="hero" x="3" y="-2"><point/></object>
          </objectgroup></group></map>)",
                                   options);
    const auto from_json = imported(R"(
      {"width": 30, "height": 20, "tilewidth": 8, "tileheight": 8, "infinite": true, "layers": [
        {"type": "tilelayer", "name": "Empty", "chunks": []},
        {"type": "group", "name": "G", "offsetx": 8, "layers": [
          {"type": "tilelayer", "name": "T",
           "chunks": [{"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 0]}]},
          {"type": "objectgroup", "name": "O", "offsety": 1.5, "objects": [
            {"id": 1, "name": "a & b", "x": 0, "y": 0, "width": 4, "height": 2, "rotation": 90},
            {"id": 2, "x": 1, "y": 2, "polyline": [{"x": 0, "y": 0}, {"x": 4, "y": 0}]},
            {"id": 3, "x": 0, "y": 0, "width": 4, "height": 4, "text": {"text": "Hi"}},
            {"id": 4, "type": "hero", "x": 3, "y": -2, "point": true}]}]}]})",
                                    options);
    CHECK(from_xml.scene.map == Rows{"#..", "..."});
    CHECK(boxes(from_xml) == Rects{{14, 10, 2, 4}, {17, 12, 4, 1}, {19, 8, 0, 0}});
    CHECK(from_xml.scene == from_json.scene);
    CHECK(from_xml.warnings == from_json.warnings);
}

TEST_CASE("names keep their letters in each encoding that XML can declare") {
    const auto map_with = [](const std::string& name) {
        return tmx(tmx_objects("<object name='" + name + "' width='1' height='1'/>"));
    };
    std::string utf16 = "\xFF\xFE";
    for (const char latin1 : map_with("\xE9")) utf16 += {latin1, '\0'};
    for (const std::string& text :
         {"\xEF\xBB\xBF" + map_with("é"), "<!DOCTYPE map SYSTEM 'map.dtd'>" + map_with("&#233;"),
          "<?xml version='1.0' encoding='ISO-8859-1'?>" + map_with("\xE9"), utf16}) {
        CHECK(actor_names(imported(text, {.solid = {"L"}})) == std::vector<std::string>{"é"});
    }
    CHECK(tmx_error(map_with("\xE9")) ==
          "line 2, <object>: the text is not UTF-8; save the file as UTF-8");
}

TEST_CASE("an error in XML names the line, the element and the attribute") {
    CHECK(tmx_error(tmx("\n<layer>")).starts_with("line 3: not XML"));
    CHECK(tmx_error(tmx("") + "\n<map/>").ends_with("a second root element"));
    CHECK(tmx_error("<svg/>") == "line 1, <svg>: expected a Tiled <map>, <tileset> or <template>");
    CHECK(tmx_error("<tileset/>") == "it is a Tiled tileset; import a map that uses it");
    CHECK(tmx_error("<map/>") == "line 1, <map> tilewidth: missing");
    CHECK(tmx_error(tmx(tmx_csv("1,2"))) == "line 2, <layer> data: expected 6 cells, found 2");
    for (const char* gids : {"0,0,-1,0,0,0", "0,0,4294967296,0,0,0", "0,0,,0,0,0", "0,0,1\n0,0,0"})
        CHECK(tmx_error(tmx(tmx_csv(gids))).starts_with("line 2, <layer> data: cell 3: expected"));
    for (const std::string x : {"1,5", "nan", "12px", "1e99", ""}) {
        CHECK(tmx_error(tmx(tmx_objects("<object x='" + x + "'/>"))) ==
              "line 2, <object> x: expected a number from -2^30 to 2^30, found \"" + x + '"');
    }
    CHECK(tmx_error(tmx(tmx_objects("<object x='1' x='2'/>"))).ends_with("x appears twice"));
    CHECK(tmx_error(tmx(tmx_objects("<object><polygon points='0,0 5'/></object>")))
              .starts_with("line 2, <polygon>: expected points"));
}

TEST_CASE("a very long path of a group or of a class property is refused") {
    const std::string name(5000, 'a');
    const std::string property = "<property name='" + name + "'><properties/></property>";
    CHECK(tmx_error(tmx("<group name='" + name + "'/>")).ends_with("longer than 4096 bytes"));
    CHECK(tmx_error(tmx(tmx_objects("<object><properties>" + property + "</properties></object>")))
              .ends_with("longer than 4096 bytes"));
}

TEST_CASE("deep nesting is refused, and entities are not expanded") {
    const auto nested = [](const std::string& open, const std::string& close) {
        std::string text;
        for (int i = 0; i < 50'000; ++i) text += open;
        for (int i = 0; i < 50'000; ++i) text += close;
        return text;
    };
    const std::string properties = nested("<properties><property>", "</property></properties>");
    CHECK(tmx_error(tmx(nested("<group>", "</group>"))).ends_with("deeper than the limit of 64"));
    CHECK(tmx_error(tmx(tmx_objects(properties))).ends_with("deeper than the limit of 64"));

    const std::string text = "<!DOCTYPE map [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>" +
                             tmx(nested("<unknown>", "</unknown>") +
                                 tmx_objects("<object name='&b;' width='1' height='1'/>"));
    CHECK(actor_names(imported(text, {.solid = {"L"}})) == std::vector<std::string>{"&b;"});
}

}  // namespace bitstep::test
