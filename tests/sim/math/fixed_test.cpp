#include "bitstep/math/fixed.hpp"

#include <cmath>
#include <string>

#include "samples.hpp"
#include "support/catch.hpp"

using namespace bitstep;

TEST_CASE("products and quotients round halves away from zero") {
    CHECK(one_step * 0.5_fx == one_step);
    CHECK(-one_step * 0.5_fx == -one_step);
    CHECK(one_step * 0.49_fx == 0);
    CHECK(one_step / 2 == one_step);
    CHECK(one_step / -2 == -one_step);
    CHECK(one_step / 3 == 0);
    CHECK((2.5_fx).round() == 3);
    CHECK((-2.5_fx).round() == -3);
    CHECK((-2.5_fx).floor() == -3);
    CHECK((0.1_fx).raw() == 6554);
}

TEST_CASE("arithmetic saturates") {
    CHECK(fixed_most + 1 == fixed_most);
    CHECK(fixed_least - 1 == fixed_least);
    CHECK(-fixed_least == fixed_most);
    CHECK(abs(fixed_least) == fixed_most);
    CHECK(fixed_least * fixed_least == fixed_most);
    CHECK(fixed_least / -1 == fixed_most);
    CHECK(Fixed{UINT64_MAX} == fixed_most);
    CHECK(Fixed{3} / 0 == fixed_most);
    CHECK(Fixed{-3} / 0 == fixed_least);
    CHECK(Fixed{0} / 0 == 0);
}

TEST_CASE("a square root is the nearest step") {
    CHECK(sqrt(Fixed{-4}) == 0);
    CHECK(sqrt(Fixed{0}) == 0);
    CHECK(sqrt(2.25_fx) == 1.5_fx);
    Random random{1};
    for (int trial = 0; trial < 20'000; ++trial) {
        const Fixed value = trial == 0 ? fixed_most : abs(any_fixed(random)) + one_step;
        const detail::Wide twice_root = detail::Wide{2} * sqrt(value).raw();
        const detail::Wide four_squares = detail::Wide{value.raw()} * Fixed::raw_one * 4;
        const bool nearest = (twice_root - 1) * (twice_root - 1) < four_squares &&
                             four_squares < (twice_root + 1) * (twice_root + 1);
        CAPTURE(value.raw());
        REQUIRE(nearest);
    }
}

TEST_CASE("text is a plain decimal") {
    CHECK(to_string(Fixed{0}) == "0");
    CHECK(to_string(Fixed{-12}) == "-12");
    CHECK(to_string(-0.05_fx) == "-0.05");
    CHECK(to_string(one_step) == "0.00002");
    CHECK(to_string(fixed_least) == "-140737488355328");
    CHECK(to_string(fixed_most) == "140737488355327.99998");
}

TEST_CASE("text is the shortest decimal that reads back") {
    const auto steps_in = [](double value) { return std::llround(value * Fixed::raw_one); };
    for (std::int64_t raw = 1; raw < Fixed::raw_one; ++raw) {
        const std::string text = to_string(Fixed::from_raw(raw));
        const double shorter_scale = std::pow(10.0, static_cast<double>(text.size()) - 3);
        const double exact = static_cast<double>(raw) / Fixed::raw_one;
        const double shorter = std::round(exact * shorter_scale) / shorter_scale;
        if (steps_in(std::stod(text)) == raw && steps_in(shorter) != raw) continue;
        CAPTURE(raw, text);
        REQUIRE(steps_in(std::stod(text)) == raw);
        REQUIRE(steps_in(shorter) != raw);
    }
}
