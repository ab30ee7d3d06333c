#include "bitstep/collision/camera.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "support/catch.hpp"
#include "trials.hpp"

using namespace bitstep;
using reference::real;

TEST_CASE("a perspective pick goes through its point of the viewport") {
    reference::Trials trials{3};
    for (int number = 0; number < 500; ++number) {
        const auto between = [&](double low, double high) {
            return reference::nearest_fixed(trials.between(low, high));
        };
        const Camera camera{.position = reference::nearest_fixed(trials.within(1e6)),
                            .rotation = trials.rotation(),
                            .fov = between(1, 170),
                            .viewport_width = between(1000, 4000),
                            .viewport_height = between(1000, 4000)};
        const Fixed x = between(0, real(camera.viewport_width));
        const Fixed y = between(0, real(camera.viewport_height));
        const double width = real(camera.viewport_width);
        const double height = real(camera.viewport_height);
        const double focal_length =
            height / 2 / std::tan(real(camera.fov) * std::numbers::pi / 360);
        const reference::Vector local{real(x) - width / 2, height / 2 - real(y), -focal_length};
        const Ray ray = pick_ray(camera, x, y, 50);
        CAPTURE(number);
        REQUIRE(ray.origin == camera.position);
        REQUIRE(ray.max_distance == 50);
        REQUIRE(length(unit(real(ray.direction)) - unit(turned(camera.rotation, local))) < 1e-8);
    }
}

TEST_CASE("an orthographic pick starts at its point of the viewport") {
    const Camera camera{.position = {0, 100, 0},
                        .rotation = Quat::looking_along({0, -1, 0}),
                        .projection = Projection::orthographic,
                        .height = 30,
                        .viewport_width = 800,
                        .viewport_height = 600};
    const Ray top_left = pick_ray(camera, 0, 0, 200);
    CHECK(top_left.origin == Vec3{-20, 100, -15});
    CHECK(normalized(top_left.direction) == Vec3{0, -1, 0});
    CHECK(pick_ray(camera, 600, 300, 200).origin == Vec3{10, 100, 0});
}

TEST_CASE("any camera gives a ray with a direction") {
    const std::vector<Fixed> extremes{Fixed::from_raw(INT64_MIN), 0, Fixed::from_raw(INT64_MAX)};
    const Fixed size = GENERATE_COPY(from_range(extremes));
    const Fixed point = GENERATE_COPY(from_range(extremes));
    const Fixed lens = GENERATE_COPY(from_range(extremes));
    for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
        const Camera camera{
            {size, size, size}, *Quat::from_raw(1, 2, 3, 4), projection, lens, lens, size, size};
        CHECK(pick_ray(camera, point, point, 1).direction != Vec3{});
    }
}
