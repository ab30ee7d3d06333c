#include "json_support.hpp"

namespace bitstep::test {
namespace {

Report eventful_report() {
    const Pair first{{ActorId{1}, 0, "wall"}, {ActorId{2}, 1, "équipe \"rouge\""}};
    const Pair second{{ActorId{2}, 0, "ball"}, {ActorId{3}, 0, "goal"}};
    const Values data{{"by", Value::List{ActorId{3}}}, {"points", 1}};
    return {.tick = 3,
            .events = {Hit{first, {{0, 1, 0}, 0.003_fx, {}}}, OverlapBegin{second},
                       OverlapEnd{second, EndReason::destroyed}, CommandFailed{"no actor 9"},
                       GameEvent{"scored", data}},
            .removed = {ActorId{3}}};
}

std::string report_text(const Report& report, const json::ReportOptions& options = {}) {
    std::string text;
    json::write_report(text, report, 0xAB, options);
    return text;
}

// One mark for each event of the report above: x if the filter matches it.
std::string matches_of(std::string_view filter_text) {
    const auto filter = from_json<EventFilter>(filter_text);
    CHECK(from_json<EventFilter>(to_json(filter)) == filter);
    std::string marks;
    for (const Event& event : eventful_report().events) marks += filter.matches(event) ? 'x' : '.';
    return marks;
}

}  // namespace

TEST_CASE("a report is written as documented") {
    CHECK(report_text({.tick = 1}) == R"({"tick":1,"hash":"00000000000000ab","events":[]})");
    Report report = eventful_report();
    report.events.resize(1);
    report.closed = true;
    CHECK(report_text(report, {.world = "w"}) ==
          R"({"world":"w","tick":3,"hash":"00000000000000ab","events":[{"type":"hit",)"
          R"("a":{"actor":1,"collider":0,"channel":"wall"},)"
          R"("b":{"actor":2,"collider":1,"channel":"équipe \"rouge\""},)"
          R"("normal":[0,1,0],"depth":0.003,"point":[0,0,0]}],"removed":[3],"closed":true})");
}

TEST_CASE("a report reads back with its actors and its frame") {
    const Scene scene{.actors = {{.body = BodyPatch{}, .vars = {{"speed", Fixed{2}}}}}};
    const World world = *World::create(game<EveryType>(), scene);
    const Frame frame{.tick = 3, .commands = {command::Pause{}}};
    Report report = eventful_report();
    report.events.back() = GameEvent{"all",
                                     {{"a", true},
                                      {"b", 1},
                                      {"c", 1.5_fx},
                                      {"d", Vec3{1, 2, 3}},
                                      {"e", "text"},
                                      {"f", Quat::from_axis_angle({1, 2, 3}, 1)},
                                      {"g", Value::List{1, 2}}}};
    report.result = Values{};
    report.fault = "stuck";

    const std::string text = report_text(report, {.actors = &world, .frame = &frame, .world = "w"});
    CHECK(*json::read_report(text, &world.game()) ==
          json::FullReport{report, 0xAB, std::vector{*world.actor(ActorId{1})}, frame, "w"});
}

TEST_CASE("reading a report skips what a later release may add") {
    const auto read = json::read_report(R"({"tick": 1, "hash": "0000000000000001", "new": 1,
        "events": [{"type": "splash"}, {"type": "command_failed", "message": "m", "new": {}}]})");
    CHECK(read->report == Report{.tick = 1, .events = {CommandFailed{"m"}}});
}

TEST_CASE("text that is not UTF-8 is replaced, so that a report stays JSON") {
    const auto read = json::read_report(report_text({.fault = "bad \xFF\n"}));
    CHECK(read->report.fault == "bad \xEF\xBF\xBD\n");
}

TEST_CASE("a filter matches the events that meet all of its keys") {
    CHECK(matches_of("{}") == "xxxxx");
    CHECK(matches_of(R"({"type": "hit"})") == "x....");
    CHECK(matches_of(R"({"type": ["overlap_end", "command_failed"]})") == "..xx.");
    CHECK(matches_of(R"({"channel": "goal"})") == ".xx..");
    CHECK(matches_of(R"({"channel": ["wall", "ball"], "type": "overlap_begin"})") == ".x...");
    CHECK(matches_of(R"({"actor": 3})") == ".xx.x");
    CHECK(matches_of(R"({"actor": 1})") == "x....");
    CHECK(matches_of(R"({"pair": [2, 1]})") == "x....");
    CHECK(matches_of(R"({"pair": [1, 3]})") == ".....");
    CHECK(matches_of(R"({"name": "scored"})") == "....x");
    CHECK(matches_of(R"({"name": "missed"})") == ".....");
}

TEST_CASE("a filter picks the events that are written") {
    const Report report = eventful_report();
    const EventFilter goals{.channels = {"goal"}};
    CHECK(goals.first_match(report) == &report.events[1]);
    CHECK(goals.first_match({}) == nullptr);
    CHECK(json::read_report(report_text(report, {.filter = &goals}))->report.events ==
          std::vector{report.events[1], report.events[2]});
    CHECK(json::read_report(report_text(report, {.events = false}))->report.events.empty());
}

TEST_CASE("a filter that could never match is refused") {
    CHECK(try_json<EventFilter>(R"({"type": "hits"})").error().place == "/type");
    CHECK(try_json<EventFilter>(R"({"channel": []})").error().place == "/channel");
    CHECK(try_json<EventFilter>(R"({"pair": [1]})").error().place == "/pair");
    CHECK(try_json<EventFilter>(R"({"actors": 1})").error().place == "/actors");
}

TEST_CASE("a world's state has its tick, hash, actors, variables, overlaps, seats and map") {
    const std::string ball = R"({"id":N,"colliders":[{"shape":{"type":"sphere","radius":1},)"
                             R"("responses":{"*":"overlap"}}],"position":[0,0,0]})";
    const auto actor = [&](const char* id) { return std::string{ball}.replace(6, 1, id); };
    const std::string actors = R"("actors":[)" + actor("1") + "," + actor("2") + "]";
    World world = *World::create(
        game<EveryType>(), from_json<Scene>(R"({"map":["#"],"vars":{"wind":1},)" + actors + "}"));
    REQUIRE(world.step({.inputs = {{.seat = 5, .buttons = 1}}, .joins = {{2, {{"nick", "Al"}}}}}));

    std::string state;
    json::write_state(state, world);
    CHECK(state == R"({"tick":1,"hash":")" + json::hash_text(world.hash()) +
                       R"(","game":"sandbox","game_version":1,"rules":2,)"
                       R"("tick_rate":60,"time":1,"paused":false,)" +
                       actors +
                       R"(,"vars":{"wind":1},"overlaps":[{"a":{"actor":1,"collider":0,)"
                       R"("channel":"default"},"b":{"actor":2,"collider":0,"channel":"default"}}],)"
                       R"("seats":[{"seat":2,"joined":true,"vars":{"nick":"Al"}},)"
                       R"({"seat":5,"buttons":1,"joined":false,"vars":{}}],"map":["#"]})");
}

}  // namespace bitstep::test
