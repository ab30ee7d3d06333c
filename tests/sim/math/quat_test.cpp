#include "bitstep/math/quat.hpp"

#include <cmath>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/reference_geometry.hpp"

using namespace bitstep;
using reference::real;
using reference::turned;
using reference::Vector;

namespace {

Quat any_quat(Random& random) {
    const Vec3 v = any_vec3(random);
    return Quat::from_raw(v.x.raw(), v.y.raw(), v.z.raw(), any_fixed(random).raw() | 1).value();
}

double raw_length(const Quat& q) {
    return std::hypot(std::hypot(q.raw()[0], q.raw()[1]), std::hypot(q.raw()[2], q.raw()[3]));
}

}  // namespace

TEST_CASE("a quaternion is kept when its length is within 2^-28 of 1") {
    CHECK(Quat::from_raw(0, 0, 0, Quat::raw_one + 4)->raw()[3] == Quat::raw_one + 4);
    CHECK(Quat::from_raw(0, 0, 0, Quat::raw_one - 4)->raw()[3] == Quat::raw_one - 4);
    CHECK(Quat::from_raw(0, 0, 0, Quat::raw_one + 5) == Quat{});
    CHECK(Quat::from_raw(0, 0, 0, Quat::raw_one - 5) == Quat{});
    CHECK(Quat::from_raw(0, 0, 0, 1) == Quat{});
    CHECK_FALSE(Quat::from_raw(0, 0, 0, 0));
    CHECK(Quat::from_raw(INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN) ==
          Quat::from_raw(-1, -1, -1, -1));
}

TEST_CASE("normalising twice changes nothing") {
    Random random{7};
    for (int trial = 0; trial < 5000; ++trial) {
        const Quat q = any_quat(random);
        CAPTURE(trial);
        REQUIRE(std::abs(raw_length(q) - Quat::raw_one) <= 1.2);
        REQUIRE(Quat::from_raw(q.raw()[0], q.raw()[1], q.raw()[2], q.raw()[3]) == q);
    }
}

TEST_CASE("a turned vector is within half a step") {
    Random random{8};
    for (int trial = 0; trial < 5000; ++trial) {
        const Quat q = any_quat(random);
        const Vec3 v = any_vec3(random, 40);
        CAPTURE(trial);
        REQUIRE(length(real(q * v) - turned(q, real(v))) <= 0.87 / Fixed::raw_one);
    }
}

TEST_CASE("quarter turns move vectors exactly") {
    const Quat about_z = *Quat::from_raw(0, 0, 1, 1);
    const Quat about_x = *Quat::from_raw(1, 0, 0, 1);
    CHECK(about_z * Vec3{1'000'000, 2, 3} == Vec3{-2, 1'000'000, 3});
    CHECK((about_x * about_z) * Vec3{1'000'000, 2, 3} == Vec3{-2, -3, 1'000'000});
    CHECK(Quat{} * Vec3{fixed_most, fixed_least, 1} == Vec3{fixed_most, fixed_least, 1});
    CHECK((*Quat::from_raw(0, 0, 1, 2) * Vec3{fixed_most, fixed_most, 0}).y == fixed_most);
}

TEST_CASE("a product applies its right side first, and stays of unit length") {
    Random random{9};
    Quat chain;
    for (int trial = 0; trial < 5000; ++trial) {
        const Quat q = any_quat(random);
        const Vector v = unit(Vector{1, 2, 3});
        CAPTURE(trial);
        REQUIRE(length(turned(q * chain, v) - turned(q, turned(chain, v))) < 4e-9);
        REQUIRE(length(turned(q * q.inverse(), v) - v) < 4e-9);
        REQUIRE(Quat{} * q == q);
        chain = q * chain;
        REQUIRE(std::abs(raw_length(chain) - Quat::raw_one) <= 4);
    }
}

TEST_CASE("a turn about an axis is right-handed") {
    CHECK(Quat::from_axis_angle({}, 1) == Quat{});
    CHECK(Quat::from_axis_angle({1, 2, 3}, 0) == Quat{});
    Random random{10};
    for (int trial = 0; trial < 2000; ++trial) {
        const Vec3 axis{any_fixed(random), abs(any_fixed(random)) + one_step, any_fixed(random)};
        const Fixed angle = any_fixed(random, 50);
        const Vector from = unit(cross(real(axis), Vector{1, 0, 0}));
        const Vector expected =
            from * std::cos(real(angle)) + cross(unit(real(axis)), from) * std::sin(real(angle));
        CAPTURE(trial);
        REQUIRE(length(turned(Quat::from_axis_angle(axis, angle), from) - expected) < 6e-9);
    }
}

TEST_CASE("looking along a direction keeps the horizon level") {
    CHECK(Quat::looking_along({}) == Quat{});
    CHECK(Quat::looking_along({0, 0, -5}) == Quat{});
    CHECK(Quat::looking_along({0, 0, 5}) * Vec3{1, 2, 3} == Vec3{-1, 2, -3});
    CHECK(Quat::looking_along({0, -5, 0}) * Vec3{1, 2, -3} == Vec3{1, -3, -2});
    Random random{11};
    for (int trial = 0; trial < 2000; ++trial) {
        const Vec3 forward = any_vec3(random, 30);
        if (forward == Vec3{}) continue;
        const Quat q = Quat::looking_along(forward);
        CAPTURE(trial);
        REQUIRE(length(turned(q, {0, 0, -1}) - unit(real(forward))) < 6e-9);
        REQUIRE(std::abs(turned(q, {1, 0, 0}).y) < 6e-9);
        REQUIRE(turned(q, {0, 1, 0}).y > -6e-9);
    }
}
