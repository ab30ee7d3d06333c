#include "kit/level.hpp"

namespace bitstep::testing {
namespace {

constexpr Vec3 standing_at_origin{0, 0.9_fx, 0};

/// A slope of flush pieces whose top passes through the origin and rises toward +X.
void add_slope(Level& level, Fixed degrees) {
    const Quat tilt = turned(z_axis, degrees);
    for (int piece = -20; piece <= 20; ++piece) {
        level.add({Box{{0.5_fx, 0.5_fx, 5}}, tilt * Vec3{piece, -0.5_fx, 0}, tilt});
    }
}

/// A block that starts at x = 2.
ActorId add_step(Level& level, Fixed height) {
    return level.add({Box{{20, height / 2, 30}}, {22, height / 2, 0}});
}

}  // namespace

TEST_CASE("a character slides along a wall of pieces at its full speed along the wall") {
    const Quat yaw = turned(y_axis, GENERATE(0, 17, 45, 118));
    const Fixed along = GENERATE(0.003_fx, -0.025_fx, 0.089_fx, 0.7_fx);
    Level level;
    level.add_floor();
    for (int piece = -5; piece <= 30; ++piece) {
        level.add({Box{{0.5_fx, 2, 0.25_fx}}, yaw * Vec3{piece, 2, -0.65_fx}, yaw});
    }
    Character hero{level, standing_at_origin};
    hero.walk();
    for (int tick = 0; tick < 40; ++tick) {
        const Vec3 before = hero.position();
        hero.walk(yaw * Vec3{along, 0, -0.08_fx});
        REQUIRE(is_near(hero.position() - before, yaw * Vec3{along, 0, 0}, 0.0006_fx));
        REQUIRE(is_near(hero.last.velocity, yaw * Vec3{along, 0, 0}, 0.0006_fx));
    }
}

TEST_CASE("a character comes to rest in a corner") {
    const Fixed half_angle = GENERATE(10, 30, 45, 70);
    Level level;
    level.add_floor();
    for (const int side : {-1, 1}) {
        const Quat yaw = turned(y_axis, half_angle * side);
        level.add({Box{{20, 2, 0.1_fx}}, yaw * Vec3{0, 2, 0.1_fx * side}, yaw});
    }
    Character hero{level, {-4, 0.9_fx, 0.1_fx}};
    hero.walk({0.09_fx, 0, 0.01_fx}, 70);
    const Vec3 rest = hero.position();
    CHECK(is_near(rest, {-0.4_fx / sin(half_angle * pi / 180), 0.9_fx, 0}, 0.005_fx));
    for (int tick = 0; tick < 20; ++tick) {
        hero.walk({0.09_fx, 0, 0.01_fx});
        REQUIRE(is_near(hero.position(), rest, 0.0002_fx));
    }
}

TEST_CASE("a character stands still on a walkable slope, and follows it up and down") {
    const Fixed degrees = GENERATE(5, 25, 44, 45);
    const Fixed speed = GENERATE(0.01_fx, 0.09_fx, 1);
    Level level;
    add_slope(level, degrees);
    Character hero{level, {0, 1.2_fx, 0}};
    hero.walk({}, 20);
    const Vec3 start = hero.position();
    hero.walk({}, 50);
    CHECK(hero.position() == start);

    const Vec3 normal = turned(z_axis, degrees) * y_axis;
    for (const int direction : {1, -1}) {
        for (int tick = 0; tick < 12; ++tick) {
            REQUIRE(hero.walk({speed * direction, 0, 0}).ground);
            CHECK(is_near(hero.last.ground->normal, normal));
            CHECK(abs(dot(hero.position() - start, normal)) < 0.001_fx);
        }
        CHECK(abs(hero.position().x - (direction > 0 ? speed * 12 : 0)) < 0.002_fx);
    }
}

TEST_CASE("a character cannot walk or jump up a slope beyond its limit, and slides down it") {
    const Fixed degrees = GENERATE(46, 55, 80);
    Level level;
    level.add_floor();
    add_slope(level, degrees);
    Character hero{level, {-1, 0.9_fx, 0}};
    hero.walk({0.09_fx, 0, 0.02_fx}, 40);
    CHECK((hero.last.ground && hero.position().y < 0.901_fx));
    for (int tick = 0; tick < 120; ++tick) {
        hero.walk({0.09_fx, hero.last.ground ? 0.16_fx : 0, 0});
        REQUIRE((!hero.last.ground || hero.position().y < 0.901_fx));
    }
    hero.settings.slope_limit = degrees + 1;
    hero.walk({0.02_fx, 0, 0}, 100);
    CHECK(hero.position().y > 2.5_fx);
}

TEST_CASE("a character climbs a step up to its step height, at any speed and angle") {
    const Fixed height = GENERATE(0.05_fx, 0.2_fx, 0.35_fx, 0.36_fx, 0.45_fx);
    const Vec3 velocity = GENERATE(Vec3{0.01_fx, 0, 0}, Vec3{0.09_fx, 0, 0}, Vec3{0.39_fx, 0, 0},
                                   Vec3{0.02_fx, 0, 0.09_fx}, Vec3{1.5_fx, 0, 1});
    const Fixed radius = GENERATE(0.15_fx, 0.4_fx, 0.8_fx);
    CAPTURE(to_string(height), to_string(velocity.x), to_string(radius));
    Level level;
    level.add_floor();
    add_step(level, height);
    Character hero{level, {1.9_fx - radius, 0.9_fx, 0}, Capsule{radius, 0.9_fx - radius}};
    hero.walk();
    const std::int64_t ticks = ((radius + 0.2_fx) / velocity.x).floor() + 1;
    for (int tick = 0; tick < ticks; ++tick) REQUIRE(hero.walk(velocity).ground);
    if (height > 0.35_fx) {
        CHECK(hero.position().y < 0.901_fx);
        return;
    }
    const Vec3 start{1.9_fx - radius, 0.9_fx, 0};
    CHECK(is_near(hero.position(), start + velocity * ticks + y_axis * height, 0.01_fx));
    for (int tick = 0; tick < ticks; ++tick) REQUIRE(hero.walk(-velocity).ground);
    CHECK(is_near(hero.position(), start, 0.02_fx));
}

TEST_CASE("a character walks up and down stairs, and can stop anywhere on them") {
    const Fixed tread = GENERATE(0.2_fx, 0.3_fx, 0.6_fx);
    const Fixed rise = GENERATE(0.18_fx, 0.3_fx);
    Level level;
    level.add_floor();
    for (int stair = 0; stair < 6; ++stair) {
        level.add({Box{{5, rise / 2, 2}}, {6 + tread * stair, rise * stair + rise / 2, 0}});
    }
    Character hero{level, standing_at_origin};
    for (const int direction : {1, -1}) {
        for (int tick = 0; tick < 50; ++tick) {
            REQUIRE(hero.walk({0.09_fx * direction, 0, 0}).ground);
            const Vec3 stopped = hero.position();
            REQUIRE(hero.walk().ground);
            REQUIRE(is_near(hero.position(), stopped, 0.001_fx));
        }
        CHECK(is_near(hero.position(),
                      direction > 0 ? Vec3{4.5_fx, 0.9_fx + rise * 6, 0} : standing_at_origin,
                      0.1_fx));
    }
}

TEST_CASE("a character steps over a low pipe, and into a low doorway") {
    Level level;
    level.add_floor();
    level.add({Capsule{0.15_fx, 5}, {0, 0.15_fx, 0}, turned({1, 0, 0}, 90)});
    add_step(level, 0.2_fx);
    level.add({Box{{5, 1, 5}}, {7, 3.05_fx, 0}});
    Character hero{level, {-1, 0.9_fx, 0}};
    hero.walk({0.09_fx, 0, 0}, 60);
    CHECK(hero.position().x > 4);
}

TEST_CASE("a character falls off a ledge, and does not hang on its edge") {
    Level level;
    level.add_floor();
    add_step(level, 1);
    Character hero{level, {1.65_fx, 2, 0}};
    hero.walk({}, 60);
    CHECK((hero.last.ground && hero.position().y < 0.901_fx));
}

TEST_CASE("a character that is wedged between steep slopes is on the ground") {
    Level level;
    add_slope(level, 60);
    add_slope(level, -60);
    Character hero{level, {0.2_fx, 3, 0}};
    hero.walk({}, 50);
    for (int tick = 0; tick < 10; ++tick) REQUIRE(hero.walk({0, 0, 0.09_fx}).ground);
    CHECK(is_near(hero.position(), {0, 1.3_fx, 0.9_fx}));
}

TEST_CASE("a character never tunnels, and reports what it touched") {
    const Fixed speed = GENERATE(3, 500, 1'000'000'000);
    Level level;
    const ActorId floor = level.add({Box{{9, size_min, 9}}, {0, -size_min, 0}});
    const ActorId wall = level.add({Box{{size_min, 9, 9}}, {2 + size_min, 0, 0}});
    const ActorId ceiling = level.add({Box{{9, size_min, 9}}, {0, 3 + size_min, 0}});
    Character hero{level, {0, 1.5_fx, 0}};

    hero.walk({0, speed, 0});
    REQUIRE(hero.last.touched.size() == 1);
    CHECK(hero.last.touched[0].target.actor == ceiling);
    CHECK((hero.last.velocity == Vec3{} && !hero.last.ground));

    hero.walk({speed, -speed, 0});
    CHECK(is_near(hero.position(), {1.6_fx, 0.9_fx, 0}));
    CHECK(hero.last.velocity == Vec3{});
    REQUIRE((hero.last.ground && hero.last.touched.size() == 2));
    CHECK(hero.last.ground->target.actor == floor);
    CHECK(is_near(hero.last.ground->point, {1.6_fx, 0, 0}));
    CHECK(std::ranges::any_of(hero.last.touched, [wall](const kit::Contact& contact) {
        return contact.target.actor == wall && contact.normal == Vec3{-1, 0, 0};
    }));
}

TEST_CASE("characters ride a platform that moves and turns, side by side") {
    const Vec3 velocity = GENERATE(Vec3{0.3_fx, 0, 0}, Vec3{-0.1_fx, 1, 0}, Vec3{0, -1, 0.05_fx});
    const Fixed degrees = GENERATE(0, 3);
    Level level;
    const ActorId platform = level.add({Box{{4, 0.1_fx, 4}}, {0, -0.1_fx, 0}});
    const std::array<Vec3, 2> places{{{1, 0.9_fx, 0}, {1.801_fx, 0.9_fx, 0}}};
    std::array riders{Character{level, places[0]}, Character{level, places[1]}};
    for (Character& rider : riders) rider.walk();
    for (int tick = 1; tick <= 60; ++tick) {
        const Quat yaw = turned(y_axis, degrees * tick);
        level.world.set_pose(platform, velocity * tick - y_axis * 0.1_fx, yaw);
        for (std::size_t i = 0; i < riders.size(); ++i) {
            const Vec3 before = riders[i].position();
            REQUIRE(riders[i].walk().ground);
            REQUIRE(is_near(riders[i].position(), velocity * tick + yaw * places[i]));
            CHECK(is_near(riders[i].last.carried, riders[i].position() - before));
            CHECK(is_near(level.world.rotation(riders[i].id) * z_axis, yaw * z_axis));
        }
    }
}

TEST_CASE("a platform carries nobody through a wall, or after a teleport") {
    Level level;
    const ActorId platform = level.add_floor();
    add_step(level, 3);
    Character hero{level, standing_at_origin};
    hero.walk();
    level.world.move_by(platform, {5, 0, 0});
    hero.walk();
    CHECK(is_near(hero.position(), {1.6_fx, 0.9_fx, 0}));

    level.world.set_position(hero.id, {-9, 9, 0});
    level.world.move_by(platform, {-1, 0, 0});
    CHECK(hero.walk().carried == Vec3{});
}

TEST_CASE("a moving wall pushes a character, who pushes the next, and a crusher is reported") {
    Level level;
    level.add_floor();
    const ActorId pusher = level.add({Box{{1, 2, 5}}, {-2, 2, 0}});
    Character first{level, standing_at_origin};
    Character second{level, {0.9_fx, 0.9_fx, 0}};
    Character third{level, {1.8_fx, 0.9_fx, 0}};
    for (int tick = 0; tick < 40; ++tick) {
        level.world.move_by(pusher, {0.05_fx, 0, 0});
        first.walk();
        second.walk();
        third.walk();
        REQUIRE_FALSE((level.is_in_scenery(first.id) || first.last.stuck));
    }
    CHECK(is_near(second.position(), {2.2_fx, 0.9_fx, 0}));
    CHECK(is_near(third.position(), {3, 0.9_fx, 0}));

    level.add({Box{{9, 1, 9}}, {0, 2.7_fx, 0}});
    CHECK(second.walk({}, 5).stuck);
    CHECK(is_near(second.position(), {2.2_fx, 0.9_fx, 0}));
}

TEST_CASE("a character that starts inside flush pieces leaves by the exposed surface") {
    Level level;
    for (int x = -4; x <= 4; ++x) {
        for (int z = -4; z <= 4; ++z)
            level.add({Box{{0.1_fx, 2, 0.1_fx}}, {0.2_fx * x, -2, 0.2_fx * z}});
    }
    const Fixed height = GENERATE(0.8_fx, 0.3_fx, -0.2_fx);
    Character hero{level, {0.03_fx, height, 0.05_fx}};
    CHECK(hero.walk().ground);
    CHECK(is_near(hero.position(), {0.03_fx, 0.9_fx, 0.05_fx}));
}

TEST_CASE("a character that starts inside a wall never gets out through another") {
    const Fixed gap = GENERATE(as<Fixed>{}, 0, 0.05_fx, 0.3_fx, 0.7_fx);
    const Fixed x = GENERATE(as<Fixed>{}, -0.6_fx, -0.1_fx);
    Level level;
    level.add_floor();
    level.add({Box{{1, 9, 9}}, {-1, 9, 0}});
    level.add({Box{{0.02_fx, 9, 9}}, {gap + 0.02_fx, 9, 0}});
    Character hero{level, {x, 0.9_fx, 0}};
    hero.walk({0.09_fx, 0, 0}, 30);
    CHECK(hero.last.stuck);
    CHECK(hero.position() == Vec3{x, 0.9_fx, 0});
}

TEST_CASE("impossible settings get a named error") {
    const auto [settings, cause] = GENERATE(table<kit::CharacterSettings, std::string>(
        {{{.slope_limit = 90}, "character 1: slope_limit must be from 0 to 89 degrees, not 90"},
         {{.slope_limit = -1}, "character 1: slope_limit must be from 0 to 89 degrees, not -1"},
         {{.step_height = -1}, "character 1: step_height must be from 0 to 16384, not -1"},
         {{.collider = 1}, "character 1: it has no collider 1"}}));
    Level level;
    Character hero{level, standing_at_origin};
    hero.settings = settings;
    hero.walk();
    CHECK(level.world.fault().str() == cause);
    CHECK(hero.position() == standing_at_origin);
}

}  // namespace bitstep::testing
