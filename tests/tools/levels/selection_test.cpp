// Selection by custom property, and the roles of trigger and marker.
#include <string>

#include "level_support.hpp"
#include "tmx_support.hpp"

namespace bitstep::test {
namespace {

using Names = std::vector<std::string>;

const std::string xml_properties = R"(<tileset tilewidth="16" tileheight="16">
  <tile id="0"><properties>
    <property name="collides" type="bool" value="true"/>
    <property name="grip" type="float" value="2.0"/>
    <property name="damage" type="int" value="-3"/>
    <property name="tag" value="a:b"/>
    <property name="body" type="class"><properties>
      <property name="soft" type="bool" value="true"/></properties></property></properties></tile>
  <tile id="1"><properties>
    <property name="collides" type="bool" value="false"/></properties></tile></tileset>)";

const std::string json_properties = R"({"tiles": [
  {"id": 0, "properties": [{"name": "collides", "type": "bool", "value": true},
                           {"name": "grip", "type": "float", "value": 2.0},
                           {"name": "damage", "type": "int", "value": -3},
                           {"name": "tag", "type": "string", "value": "a:b"},
                           {"name": "body", "type": "class", "value": {"soft": true}}]},
  {"id": 1, "properties": [{"name": "collides", "type": "bool", "value": false}]}]})";

const std::string external_set = "<tileset firstgid='1' source='set'/>";

std::string collides(const std::string& value) {
    return "<properties><property name='collides' type='bool' value='" + value + "'/></properties>";
}

}  // namespace

TEST_CASE("tiles are selected by a property of any type, in XML as in JSON") {
    const auto files = folder_of({{"set", GENERATE(xml_properties, json_properties)}});
    const std::string text = tmx(external_set + tmx_csv("1,2,3,0,0,2147483649"));
    for (const std::string value :
         {"collides=true", "grip=2", "damage=-3", "tag=a:b", "body.soft=true"}) {
        CHECK(imported(text, {.solid = {"L:" + value}, .read_file = files}).scene.map ==
              Rows{"#..", "..#"});
    }
    CHECK(
        error_of(text, {.solid = {"L:collides=yes"}, .read_file = files})
            .starts_with(R"(layer "L" has no value "collides=yes"; its values are )"
                         R"("1", "2", "3", "body.soft=true", "collides=false", "collides=true")"));
    CHECK(error_of(text, {.solid = {"L:grip=2"}, .read_file = files, .trigger = {"L:damage=-3"}}) ==
          R"(value "damage=-3" of layer "L" cannot be both solid and a trigger)");
}

TEST_CASE("an object's property overrides its template's, which overrides its tile's") {
    const auto files = folder_of({{"set", xml_properties},
                                  {"on.tx", "<template>" + external_set + "<object gid='2'>" +
                                                collides("true") + "</object></template>"}});
    const std::string objects =
        "<object name='tile' gid='1'/><object name='template' template='on.tx'/>"
        "<object name='own' width='1' height='1'>" +
        collides("true") + "</object><object gid='1'>" + collides("false") +
        "</object><object template='on.tx'>" + collides("false") + "</object>";
    CHECK(actor_names(imported(tmx(external_set + tmx_objects(objects)),
                               {.solid = {"L:collides=true"}, .read_file = files})) ==
          Names{"tile", "template", "own"});
}

TEST_CASE("a rectangle of trigger cells is one trigger, across chunks too") {
    const auto level = imported(tmx(tmx_layer(R"(<data encoding="csv">
        <chunk x="1" y="0" width="2" height="2">1,0,1,2</chunk>
        <chunk x="0" y="0" width="1" height="2">1,1</chunk></data>)")),
                                {.solid = {"L"}, .trigger = {"L:1"}});
    CHECK(level.scene.map == Rows{"...", "..#"});
    REQUIRE(boxes(level) == Rects{{0, 0, 32, 32}});
    CHECK(level.scene.actors[0].name == "L");
    CHECK(std::get<Collider2dPatch>(*level.scene.actors[0].collider2d).is_trigger == true);
    CHECK(level.warnings.empty());
}

TEST_CASE("a marker is at the top left corner of any object or cell, with no collider") {
    const auto level = imported(tmx(tmx_objects(R"(
        <object name="point" x="4.4" y="11.6"><point/></object>
        <object name="tile" gid="1" x="8" y="32"/>
        <object name="ellipse" x="1" y="2" width="9" height="9"><ellipse/></object>
        <object name="slope" x="9" y="9"><polygon points="0,0 -4,2 3,-5"/></object>)") +
                                    tmx_csv("0,0,0,0,1,1")),
                                {.marker = {"L"}});
    CHECK(actor_names(level) == Names{"point", "tile", "ellipse", "slope", "L", "L"});
    CHECK(boxes(level) == Rects{{4, 12, 0, 0},
                                {8, 16, 0, 0},
                                {1, 2, 0, 0},
                                {5, 4, 0, 0},
                                {16, 16, 0, 0},
                                {32, 16, 0, 0}});
    for (const ActorPatch& actor : level.scene.actors) CHECK_FALSE(actor.collider2d);
    CHECK(level.warnings.empty());
}

}  // namespace bitstep::test
