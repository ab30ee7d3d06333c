#include "bitstep/internal/json_rpc.hpp"
#include "json_support.hpp"

namespace bitstep::test {

TEST_CASE("a request keeps its id as it was sent") {
    const std::string id = GENERATE("7", "-1.5", "\"a\\\"b\"", "null");
    const auto message =
        *json::parse(R"({"jsonrpc":"2.0","method":"m","params":{"a":1},"id":)" + id + "}");
    const auto request = json::read_request(*message);
    CHECK(request->id == id);
    CHECK(request->method == "m");
    CHECK(json::dump(*request->params) == R"({"a":1})");
}

TEST_CASE("a notification has no id, and no parameters are an empty object") {
    const std::string params = GENERATE("", ",\"params\":null", ",\"params\":[]");
    const auto message = *json::parse(R"({"jsonrpc":"2.0","method":"m")" + params + "}");
    const auto request = json::read_request(*message);
    CHECK(request->id.empty());
    CHECK(json::dump(*request->params) == "{}");
}

TEST_CASE("what is no request is refused, with its id if it has a usable one") {
    for (const auto& [text, id] : std::vector<std::pair<std::string, std::string>>{
             {"3", "null"},
             {R"({"id":1,"method":"m"})", "1"},
             {R"({"jsonrpc":"1.0","id":1,"method":"m"})", "1"},
             {R"({"jsonrpc":"2.0","id":"x","method":4})", "\"x\""},
             {R"({"jsonrpc":"2.0","id":{},"method":"m"})", "null"},
             {R"({"jsonrpc":"2.0","method":"m","params":"p"})", "null"},
         }) {
        CAPTURE(text);
        const auto request = json::read_request(**json::parse(text));
        REQUIRE_FALSE(request);
        CHECK(request.error().id == id);
        CHECK(request.error().error.code == -32600);
    }
}

TEST_CASE("a client reads what a server writes") {
    std::string text;
    SECTION("a result") {
        json::write_result(text, "4", R"({"tick":1})");
        CHECK(text == R"({"jsonrpc":"2.0","id":4,"result":{"tick":1}})");
        const auto message = *json::parse(text);
        CHECK(json::read_server_message(*message)->id == 4U);
        CHECK(json::read_server_message(*message)->body == json::member(*message, "result"));
    }
    SECTION("an error") {
        json::write_error(text, "null", json::invalid_params({"too big", "/ticks"}));
        const auto read = json::read_server_message(**json::parse(text));
        CHECK_FALSE(read->id);
        CHECK(read->error->code == -32602);
        CHECK(read->error->reason == "invalid_params");
        CHECK(read->error->message == "/ticks: too big");
        CHECK(read->error->place == "/ticks");
    }
    SECTION("a notification") {
        json::write_notification(text, "report", "{}");
        CHECK(json::read_server_message(**json::parse(text))->method == "report");
    }
    SECTION("nothing that it knows") {
        CHECK_FALSE(json::read_server_message(**json::parse(R"({"id": 1})")));
    }
}

TEST_CASE("a server reads what a client writes, also in a batch") {
    std::string batch = "[";
    json::write_request(batch, 1, "first", "{}");
    batch += ',';
    json::write_request(batch, 2, "second", "{}");
    const auto message = *json::parse(batch + "]");
    const std::vector requests = json::items(*message).value();
    REQUIRE(requests.size() == 2);
    CHECK(json::read_request(*requests[1])->method == "second");
    CHECK_FALSE(json::items(*requests[0]));
}

TEST_CASE("the object reader keeps defaults, applies ranges and reports the first error") {
    const auto params = *json::parse(R"({"seats": 300, "tick": null, "name": 1})");
    json::ObjectReader reader{*params};
    std::uint32_t ticks = 1;
    std::optional<Tick> tick;
    reader.optional("ticks", ticks);
    reader.optional("tick", tick);
    CHECK(ticks == 1);
    CHECK_FALSE(tick);
    CHECK(reader.status());

    std::uint32_t seats = 0;
    std::string name;
    reader.optional("seats", seats, {0, 256});
    reader.required("name", name);
    CHECK(reader.finish().error().text() ==
          "/seats: expected a whole number from 0 to 256, found 300");
}

}  // namespace bitstep::test
