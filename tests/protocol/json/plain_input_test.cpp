// The direct reader of inputs, against the tree.
#include "bitstep/internal/plain_input.hpp"

#include <array>
#include <string>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_rpc.hpp"
#include "bitstep/internal/json_writer.hpp"
#include "bitstep/limits.hpp"
#include "bitstep/math/random.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

std::string input_message(const std::string& members) {
    std::string message;
    json::write_notification(message, "input", R"({"world":"a-Z_9")" + members + "}");
    return message;
}

/// Whether it was taken. If so, the tree must give the same.
bool is_read_plainly(const std::string& message) {
    const std::optional<json::PlainInput> plain = json::read_plain_input(message);
    if (!plain) return false;

    INFO(message);
    const auto document = json::parse(message);
    REQUIRE(document.ok());
    const auto request = json::read_request(**document);
    REQUIRE((request.ok() && request->id.empty() && request->method == "input"));
    json::PlainInput slow;
    json::ObjectReader params{*request->params};
    params.required("world", slow.world);
    params.optional("tick", slow.tick);
    params.optional("buttons", slow.input.buttons);
    params.optional("axes", slow.input.axes, internal::around_zero(position_max));
    REQUIRE(params.finish().ok());
    CHECK((plain->world == slow.world && plain->tick == slow.tick && plain->input == slow.input));
    return true;
}

}  // namespace

TEST_CASE("inputs as peers write them are read without a tree") {
    CHECK(is_read_plainly(input_message("")));
    CHECK(is_read_plainly(input_message(R"(,"tick":18446744073709551615,"buttons":4294967295)")));
    CHECK(is_read_plainly(input_message(R"(,"axes":[-1000000,1000000,-0,0.0,1,2,3,4])")));
    Random random{1};
    for (int round = 0; round < 300; ++round) {
        std::string members = R"(,"tick":)" + std::to_string(round) + R"(,"axes":)";
        const Fixed axis = Fixed::from_raw(random.integer(-100'000'000, 100'000'000));
        json::Writer{members}.value(std::array{axis, axis / 1000});
        CHECK(is_read_plainly(input_message(members)));
    }
}

TEST_CASE("a wrong or unusual input is left to the tree") {
    for (const char* members :
         {R"(,"tick":01)", R"(,"tick":-1)", R"(,"tick":1.0)", R"(,"tick":18446744073709551616)",
          R"(,"tick":1,"tick":1)", R"(,"buttons":4294967296)", R"(,"buttons":1,"tick":1)",
          R"(,"axes":[])", R"(,"axes":[1,])", R"(,"axes":[.5])", R"(,"axes":[1.])",
          R"(,"axes":[-01])", R"(,"axes":[1e1])", R"(,"axes":[1000000.1])",
          R"(,"axes":[1,2,3,4,5,6,7,8,9])", R"(,"axes":[0.00000762939453124999999999])",
          R"(,"actions":[])", R"(,"seat":1)"}) {
        CAPTURE(members);
        CHECK_FALSE(is_read_plainly(input_message(members)));
    }
}

TEST_CASE("an input with any one change is read as the tree reads it, or left to it") {
    const std::string whole = input_message(R"(,"tick":10,"buttons":0,"axes":[-0.25,999999.5])");
    int taken = 0;
    for (std::size_t at = 0; at <= whole.size(); ++at) {
        taken += is_read_plainly(whole.substr(0, at)) ? 1 : 0;
        for (const std::string put :
             {"", "0", "7", "-", ".", "e", ",", "\"", "\\", "]", "}", " ", "\xff"}) {
            for (const std::size_t replaced : {0, 1}) {
                taken += is_read_plainly(std::string{whole}.replace(at, replaced, put)) ? 1 : 0;
            }
        }
    }
    CHECK(taken > std::ssize(whole));
}

}  // namespace bitstep::test
