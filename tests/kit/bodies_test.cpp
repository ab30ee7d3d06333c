#include <numeric>

#include "kit/level.hpp"

namespace bitstep::testing {
namespace {

constexpr Box crate{{0.5_fx, 0.5_fx, 0.5_fx}};

struct BodyLevel : Level {
    std::vector<kit::SimpleBody> bodies;
    Vec3 gravity{0, -0.003_fx, 0};
    /// The pass's hits in the last tick.
    std::vector<Event> hits;

    ActorId add_body(const PlacedShape& placed, const Vec3& velocity = {}, Fixed restitution = 0) {
        bodies.push_back({add(placed, "body"), velocity, restitution});
        return bodies.back().id;
    }

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            for (kit::SimpleBody& body : bodies) body.velocity += gravity;
            kit::move_bodies(world, bodies);
            REQUIRE(world.step());
            hits = world.report().events;
            kit::push_out(world, bodies);
        }
    }
};

}  // namespace

TEST_CASE("a body slides over flush tiles as over one slab, and hits in every tick") {
    const Shape shape =
        GENERATE(Shape{crate}, Shape{Sphere{0.5_fx}}, Shape{Capsule{0.25_fx, 0.25_fx}});
    const Fixed speed = GENERATE(Fixed::ratio(1, 64), -0.07_fx, 0.8_fx);
    const Fixed gravity = GENERATE(0.003_fx, Fixed::ratio(1, 64));
    const Quat frame = GENERATE(Quat{}, turned({1, 2, 3}, 40));
    BodyLevel level;
    level.gravity = frame * Vec3{0, -gravity, 0};
    for (int tile = -5; tile < 35; ++tile) {
        for (const int row : {-1, 1}) {
            level.add({Box{{0.5_fx, 0.5_fx, 1}}, frame * Vec3{tile, -0.5_fx, row}, frame});
        }
    }
    const ActorId body =
        level.add_body({shape, frame * Vec3{0, 0.5_fx, 0}, frame}, frame * Vec3{speed, 0, 0});
    for (int tick = 1; tick <= 40; ++tick) {
        level.run(1);
        REQUIRE(
            is_near(level.world.position(body), frame * Vec3{speed * tick, 0.5_fx, 0}, 0.02_fx));
        REQUIRE_FALSE(level.hits.empty());
        REQUIRE_FALSE(level.is_in_scenery(body));
    }
}

TEST_CASE("a fast body ends slightly inside a thin floor, and is pushed out on its own side") {
    const Shape shape = GENERATE(Shape{Sphere{size_min}}, Shape{Sphere{0.1_fx}}, Shape{crate});
    const Fixed restitution = GENERATE(as<Fixed>{}, 0, 0.5_fx, 1);
    BodyLevel level;
    level.gravity = {};
    level.add({Box{{9, size_min, 9}}, {0, -size_min, 0}});
    const ActorId body = level.add_body({shape, {0, 3, 0}}, {1, -50, 0}, restitution);
    level.run(1);
    REQUIRE(level.hits.size() == 1);
    CHECK(std::get<Hit>(level.hits[0]).manifold.normal == y_axis);
    CHECK(std::get<Hit>(level.hits[0]).manifold.depth < 0.005_fx);
    CHECK(level.world.position(body).x == 1);
    CHECK(level.bodies[0].velocity == Vec3{1, restitution * 50, 0});
}

TEST_CASE("a fast body bounces off a post that it only glances") {
    BodyLevel level;
    level.gravity = {};
    level.add({Sphere{0.1_fx}, {0, 0, 0.1_fx}});
    level.add_body({Sphere{0.1_fx}, {-1, 0, 0}}, {3, 0, 0}, 1);
    level.run(1);
    CHECK(level.hits.size() == 1);
    CHECK(level.bodies[0].velocity.z < -2);
}

TEST_CASE("fast bodies do not pass through each other") {
    const Fixed other_speed = GENERATE(0.5_fx, 0, -1, -1.9_fx);
    BodyLevel level;
    level.gravity = {};
    const ActorId left = level.add_body({Sphere{0.1_fx}, {0, 0, 0}}, {2, 0, 0});
    const ActorId right =
        level.add_body({Sphere{0.1_fx}, {1.5_fx - other_speed, 0, 0}}, {other_speed, 0, 0});
    level.run(1);
    CHECK(level.hits.size() == 1);
    CHECK(is_near(level.world.position(right) - level.world.position(left), {0.2_fx, 0, 0}));
}

TEST_CASE("a stack stands in any direction of gravity, and each crate hits in every tick") {
    const Vec3 upward = GENERATE(as<Vec3>{}, y_axis, -y_axis, Vec3{-1, 0, 0});
    const Fixed drop = GENERATE(0, 12);
    BodyLevel level;
    level.gravity = upward * -0.01_fx;
    level.add({Box{{4, 4, 4}}, upward * -4});
    for (int i = 0; i < 20; ++i) level.add_body({crate, upward * (drop + i + 0.5_fx)});
    level.run(70);
    for (int i = 0; i < 20; ++i) {
        CHECK(is_near(level.world.position(level.bodies[i].id), upward * (i + 0.5_fx)));
        CHECK(level.bodies[i].velocity == Vec3{});
    }
    CHECK(level.hits.size() == 20);
}

TEST_CASE("a box slides over a row of resting crates") {
    BodyLevel level;
    level.add_floor();
    for (int x = 0; x < 6; ++x) level.add_body({crate, {x, 0.5_fx, 0}});
    const ActorId box = level.add_body({crate, {0, 1.5_fx, 0}}, {0.0501_fx, 0, 0});
    level.run(80);
    CHECK(is_near(level.world.position(box), {0.0501_fx * 80, 1.5_fx, 0}));
}

TEST_CASE("a heap of bodies stays out of scenery, and does not depend on ids") {
    const std::uint64_t seed = GENERATE(range(1, 5));
    CAPTURE(seed);
    Random random{seed};
    std::vector<PlacedShape> actors;
    for (int i = 0; i < 16; ++i) {
        const Vec3 position{random.fixed(-1, 1), random.fixed(1, 6), random.fixed(-1, 1)};
        const Fixed size = random.fixed(0.1_fx, 0.5_fx);
        const std::array<Shape, 3> shapes{Sphere{size}, Box{{size, size, size}},
                                          Capsule{size, 0.2_fx}};
        actors.push_back({shapes[i % 3], position, turned(position, i % 2 * i * 10)});
    }
    const std::size_t body_count = actors.size();
    for (int side = 0; side < 4; ++side) {
        const Quat yaw = turned(y_axis, side * 90);
        actors.push_back({Box{{1, 0.02_fx, 1}}, yaw * Vec3{1, 0, 1}});
        for (const int x : {-1, 1})
            actors.push_back({Box{{1, 20, 0.02_fx}}, yaw * Vec3{x, 20, 2}, yaw});
    }

    const auto simulate = [&] {
        std::vector<std::size_t> order(actors.size());
        std::iota(order.begin(), order.end(), 0);
        shuffle(order, random);
        BodyLevel level;
        level.gravity = {0.004_fx, -0.01_fx, 0};
        std::vector<ActorId> ids(actors.size());
        for (const std::size_t i : order) {
            ids[i] = i < body_count
                         ? level.add_body(actors[i], actors[i].position * -0.1_fx, i % 4 == 0)
                         : level.add(actors[i]);
        }
        std::vector<Vec3> paths;
        for (int tick = 0; tick < 50; ++tick) {
            level.run(1);
            for (const ActorId id : std::span{ids}.first(body_count)) {
                paths.push_back(level.world.position(id));
                REQUIRE_FALSE(level.is_in_scenery(id));
                REQUIRE((paths.back().y > 0 && abs(paths.back().x) < 2 && abs(paths.back().z) < 2));
            }
        }
        return paths;
    };
    const std::vector<Vec3> first = simulate();
    CHECK((simulate() == first));
}

TEST_CASE("a bad list of bodies gets a named error") {
    BodyLevel level;
    level.add_body({crate});
    SECTION("a repeat") {
        level.bodies.push_back(level.bodies[0]);
        kit::move_bodies(level.world, level.bodies);
        CHECK(level.world.fault() == "body 1 is listed twice");
    }
    SECTION("a restitution") {
        level.bodies[0].restitution = 2;
        kit::push_out(level.world, level.bodies);
        CHECK(level.world.fault() == "body 1: restitution must be from 0 to 1, not 2");
    }
}

}  // namespace bitstep::testing
