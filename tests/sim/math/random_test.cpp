#include "bitstep/math/random.hpp"

#include <array>
#include <cstdlib>

#include "support/catch.hpp"

using namespace bitstep;

TEST_CASE("the generator is splitmix64, and its state is all of it") {
    Random random{0};
    CHECK(random.next() == 0xe220a8397b1dcdaf);
    Random resumed{random.state()};
    CHECK(random.next() == 0x6e789e6aa1b965f4);
    CHECK(resumed.next() == 0x6e789e6aa1b965f4);
}

TEST_CASE("integers cover their range evenly, both ends included") {
    Random random{12};
    std::array<int, 5> counts{};
    for (int draw = 0; draw < 10'000; ++draw) {
        ++counts.at(static_cast<std::size_t>(random.integer(-2, 2) + 2));
    }
    for (const int count : counts) CHECK(std::abs(count - 2000) < 150);
}

TEST_CASE("a range of three quarters of all integers is not biased") {
    // Scaling one draw would make every third value twice as likely.
    Random random{13};
    std::array<int, 3> counts{};
    for (int draw = 0; draw < 9000; ++draw) {
        const auto value = static_cast<std::uint64_t>(random.integer(INT64_MIN, INT64_MAX / 2));
        ++counts.at((value ^ (std::uint64_t{1} << 63)) % 3);
    }
    for (const int count : counts) CHECK(std::abs(count - 3000) < 200);
}

TEST_CASE("empty, single and whole ranges are defined") {
    Random random{14};
    CHECK(random.integer(5, 4) == 5);
    CHECK(random.integer(INT64_MAX, INT64_MAX) == INT64_MAX);
    CHECK(random.fixed(0.5_fx, 0.5_fx) == 0.5_fx);
    Random same = random;
    CHECK(random.integer(INT64_MIN, INT64_MAX) == static_cast<std::int64_t>(same.next()));
}
