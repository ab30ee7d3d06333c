#include "bitstep/internal/base64.hpp"

#include <utility>

#include "support/catch.hpp"

namespace bitstep::test {

using internal::from_base64;
using internal::to_base64;

TEST_CASE("base64 has the standard alphabet and padding") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", ""}, {"a", "YQ=="}, {"ab", "YWI="}, {"abc", "YWJj"}, {"\xFB\xFF\xBF?", "+/+/Pw=="}};
    for (const auto& [plain, encoded] : cases) {
        const auto bytes = std::as_bytes(std::span{plain});
        CHECK(to_base64(bytes) == encoded);
        CHECK(from_base64(encoded) == std::vector(bytes.begin(), bytes.end()));
    }
}

TEST_CASE("bytes of every value and length survive base64") {
    std::vector<std::byte> bytes;
    for (int length = 0; length < 800; ++length) {
        REQUIRE(from_base64(to_base64(bytes)) == bytes);
        bytes.push_back(static_cast<std::byte>(length * 37));
    }
}

TEST_CASE("malformed base64 is refused") {
    for (const char* text : {"Y", "YQ", "YQ=", "Y===", "====", "YQ=a", "YQ==YWJj", "YW j", "YWJ\n",
                             "-_-_", "YWJ\xFF"}) {
        CAPTURE(text);
        CHECK_FALSE(from_base64(text).has_value());
    }
}

}  // namespace bitstep::test
