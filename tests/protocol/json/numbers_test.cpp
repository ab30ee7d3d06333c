#include <cmath>
#include <random>

#include "json_support.hpp"

namespace bitstep::test {

TEST_CASE("a fixed number is written as the shortest decimal that reads back") {
    CHECK(to_json(0.1_fx) == "0.1");
    CHECK(to_json(-0.003_fx) == "-0.003");
    CHECK(to_json(Fixed{-1'000'000}) == "-1000000");
    CHECK(to_json(Fixed::from_raw(1)) == "0.00002");
    for (std::int64_t raw = -Fixed::raw_one; raw <= Fixed::raw_one; raw += 7) {
        const std::string text = to_json(Fixed::from_raw(raw));
        const double written = std::stod(text);
        REQUIRE(std::llround(written * 65536) == raw);
        if (const std::size_t point = text.find('.'); point != std::string::npos) {
            const double coarser = std::pow(10.0, static_cast<double>(text.size() - point - 2));
            const double shorter = std::round(static_cast<double>(raw) / 65536 * coarser) / coarser;
            REQUIRE(std::llround(shorter * 65536) != raw);
        }
    }
}

TEST_CASE("fixed numbers and integers of every size pass through JSON") {
    std::mt19937_64 random{1};
    std::vector<std::int64_t> samples{INT64_MIN, INT64_MIN + 1, INT64_MAX, INT64_MAX - 65535};
    for (int i = 0; i < 4000; ++i)
        samples.push_back(static_cast<std::int64_t>(random()) >> (i % 64));
    for (const std::int64_t raw : samples) {
        REQUIRE(from_json<Fixed>(to_json(Fixed::from_raw(raw))).raw() == raw);
        REQUIRE(from_json<std::int64_t>(to_json(raw)) == raw);
    }
}

TEST_CASE("only what a double cannot carry is a string") {
    CHECK(to_json(Fixed{100'000'000} + 0.5_fx) == "100000000.5");
    CHECK(to_json(Fixed::from_raw(INT64_MAX)) == R"("140737488355327.99998")");
    CHECK(to_json(std::int64_t{9007199254740991}) == "9007199254740991");
    CHECK(to_json(std::int64_t{-9007199254740992}) == R"("-9007199254740992")");
    CHECK(from_json<std::uint64_t>(to_json(UINT64_MAX)) == UINT64_MAX);
    CHECK(from_json<std::uint64_t>("18446744073709551615") == UINT64_MAX);
    CHECK(refusal_of<Fixed>(R"("1.5")") == R"(expected a number, found "1.5")");
    CHECK_FALSE(try_json<std::int64_t>(R"("3")"));
    CHECK_FALSE(try_json<Fixed>(R"("140737488355328.5")"));
    CHECK_FALSE(try_json<Fixed>("1e15"));
}

TEST_CASE("input rounds to the nearest step, halves away from zero") {
    CHECK(from_json<Fixed>("15e-1") == 1.5_fx);
    CHECK(from_json<Fixed>("0.00000762939453125").raw() == 1);
    CHECK(from_json<Fixed>("-0.00000762939453125").raw() == -1);
    CHECK(from_json<Fixed>("0.0000076").raw() == 0);
    CHECK(from_json<Fixed>("-0.0") == 0);
}

TEST_CASE("an integer may have a fraction of zero or an exponent while that is exact") {
    CHECK(from_json<std::uint32_t>("3.0") == 3);
    CHECK(from_json<std::uint32_t>("2e3") == 2000);
    CHECK(refusal_of<std::uint32_t>("1.5") ==
          "expected a whole number from 0 to 4294967295, found 1.5");
    CHECK_FALSE(try_json<std::uint32_t>("-1"));
    CHECK_FALSE(try_json<std::uint32_t>("4294967296"));
    CHECK_FALSE(try_json<std::uint32_t>("true"));
    CHECK_FALSE(try_json<std::uint64_t>("9007199254740993.0"));
}

TEST_CASE("a hash is 16 hex digits") {
    CHECK(to_json(json::Hash{0xAB}) == R"("00000000000000ab")");
    CHECK(json::hash_text(UINT64_MAX) == "ffffffffffffffff");
    CHECK(from_json<json::Hash>(R"("F0000000000000aB")").value == 0xF0000000000000AB);
    CHECK_FALSE(try_json<json::Hash>(R"("ab")"));
    CHECK_FALSE(try_json<json::Hash>(R"("-00000000000000a")"));
}

TEST_CASE("a unit quaternion passes through JSON bit for bit") {
    std::mt19937 random{2};
    const auto part = [&random] { return static_cast<std::int32_t>(random()) >> (random() % 20); };
    for (int i = 0; i < 2000; ++i) {
        const Quat rotation = Quat::from_raw(part(), part(), part(), part()).value();
        REQUIRE(from_json<Quat>(to_json(rotation)) == rotation);
    }
}

TEST_CASE("a quaternion of any size is normalised, and zero is refused") {
    const Quat turn = Quat::from_raw(0, 3, 0, 4).value();
    for (const char* text :
         {"[0,3,0,4]", "[0,3e-300,0,4e-300]", "[0,3e307,0,4e307]", "[0,0.6,0,0.8]"}) {
        CHECK(from_json<Quat>(text) == turn);
    }
    CHECK(from_json<Quat>("[0,0,0,5e-324]") == Quat{});
    CHECK(refusal_of<Quat>("[0,0,0,0]") == "expected a quaternion [x, y, z, w], found zero");
    CHECK(refusal_of<Quat>("[0,0,null,1]") == "/2: expected a number, found null");
}

TEST_CASE("a direction keeps its ratios at any length") {
    for (const char* text : {"[1,1e-7,0]", "[1e-200,1e-207,0]", "[1e200,1e193,0]"}) {
        const Vec3 v = from_json<json::Direction>(text).value;
        const double slope = static_cast<double>(v.y.raw()) / static_cast<double>(v.x.raw());
        CHECK(std::abs(slope - 1e-7) < 1e-15);
    }
    const Vec3 sent{0.1_fx, -0.7_fx, 0};
    const Vec3 received = from_json<json::Direction>(to_json(json::Direction{sent})).value;
    CHECK(received == sent * (received.x / sent.x));
}

}  // namespace bitstep::test
