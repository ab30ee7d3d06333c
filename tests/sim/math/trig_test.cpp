#include "bitstep/math/trig.hpp"

#include <cmath>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/reference_geometry.hpp"

using namespace bitstep;
using reference::real;

namespace {

constexpr double trig_error_max = 0.501 / Fixed::raw_one;

}  // namespace

TEST_CASE("sine and cosine are within half a step, for angles of any size") {
    Random random{2};
    for (int trial = 0; trial < 10'000; ++trial) {
        // Each part is exact as a double, which their sum is not.
        const Fixed angle = trial == 0 ? fixed_least : any_fixed(random);
        const Fixed low = Fixed::from_raw(angle.raw() & 0xffffffff);
        const double a = real(angle - low);
        const double b = real(low);
        const double sine = std::sin(a) * std::cos(b) + std::cos(a) * std::sin(b);
        const double cosine = std::cos(a) * std::cos(b) - std::sin(a) * std::sin(b);
        CAPTURE(angle.raw());
        REQUIRE(std::abs(real(sin(angle)) - sine) <= trig_error_max);
        REQUIRE(std::abs(real(cos(angle)) - cosine) <= trig_error_max);
    }
}

TEST_CASE("sine is odd and cosine is even, exactly") {
    Random random{3};
    for (int trial = 0; trial < 2000; ++trial) {
        const Fixed angle = any_fixed(random, 40);
        CAPTURE(angle.raw());
        REQUIRE(sin(-angle) == -sin(angle));
        REQUIRE(cos(-angle) == cos(angle));
    }
}

TEST_CASE("atan2 is within half a step, for points at any distance") {
    Random random{4};
    for (int trial = 0; trial < 10'000; ++trial) {
        const int bits = trial % 2 == 0 ? 63 : 8;
        const Fixed y = any_fixed(random, bits);
        const Fixed x = any_fixed(random, bits);
        CAPTURE(y.raw(), x.raw());
        REQUIRE(std::abs(real(atan2(y, x)) - std::atan2(real(y), real(x))) <= trig_error_max);
    }
}

TEST_CASE("angles on the axes are exact") {
    CHECK(sin(Fixed{0}) == 0);
    CHECK(cos(Fixed{0}) == 1);
    CHECK(sin(pi / 2) == 1);
    CHECK(cos(pi) == -1);
    CHECK(atan2(Fixed{0}, Fixed{0}) == 0);
    CHECK(atan2(Fixed{0}, fixed_most) == 0);
    CHECK(atan2(Fixed{0}, fixed_least) == pi);
    CHECK(atan2(-one_step, Fixed{0}) == -pi / 2);
}
