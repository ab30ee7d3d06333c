#include "bitstep/cpu.hpp"
#include "bitstep/internal/report_fields.hpp"
#include "support/catch.hpp"
#include "worlds.hpp"

namespace bitstep::test {
namespace {

/// Busy ticks, with a rest in the middle that is long enough for movers to count as still again.
void stir(World& world, Mischief& mischief) {
    const Tick tick = world.tick();
    if (tick >= 14 && tick < 50) {
        if (tick % 9 == 0) mischief.meddle(world);
        return;
    }
    mischief.drift(world);
    if (tick == 56) mischief.teleport_all(world);
    while (!mischief.one_in(8)) mischief.meddle(world);
}

std::vector<std::uint64_t> hashes_of_a_run(const Terrain& terrain) {
    World world = empty_world();
    Mischief mischief{terrain, 5};
    mischief.populate(world, 120);
    std::vector<std::uint64_t> hashes;
    for (int tick = 0; tick < 12; ++tick) {
        stir(world, mischief);
        REQUIRE(world.step().ok());
        hashes.push_back(hash_of(world.report()));
        hashes.push_back(world.hash());
        const Ray ray{mischief.somewhere(), mischief.vector(1), position_max};
        for (const RayHit& hit : world.query_ray_all(ray)) hashes.push_back(hit.distance.raw());
    }
    return hashes;
}

}  // namespace

TEST_CASE("the pass finds what testing every pair finds, however the world changes") {
    for (const Terrain& terrain : terrains()) {
        CAPTURE(terrain.name);
        World world = empty_world();
        Mischief mischief{terrain, 1};
        mischief.populate(world, 70);
        std::size_t pairs = 0;
        for (int tick = 0; tick < 62; ++tick) {
            stir(world, mischief);
            pairs += step_against_all_pairs(world);
        }
        CHECK(pairs > 200);
    }
}

TEST_CASE("a world that grows one actor at a time, and shrinks again, loses no pair") {
    World world = empty_world();
    Mischief mischief{terrains()[2], 2};
    for (int round = 0; round < 400; ++round) {
        mischief.populate(world, 1);
        REQUIRE(world.step().ok());
    }
    CHECK(step_against_all_pairs(world) > 100);
    while (world.actor_count() > 0) {
        world.destroy(mischief.someone(world));
        if (world.actor_count() % 100 == 50) step_against_all_pairs(world);
        REQUIRE(world.step().ok());
    }
    CHECK(step_against_all_pairs(world) == 0);
}

TEST_CASE("a copy, a world rolled back to it and a queried one all have the same future") {
    World world = empty_world();
    World rolled_back = empty_world();
    Mischief mischief{terrains()[0], 3};
    mischief.populate(world, 100);
    for (int tick = 0; tick < 62; ++tick) {
        stir(world, mischief);
        World copy = world;
        rolled_back = world;
        (void)copy.query_shape({Sphere{2}, mischief.somewhere()});
        for (World* each : {&world, &copy, &rolled_back}) REQUIRE(each->step().ok());
        REQUIRE((copy.report() == world.report()));
        REQUIRE((rolled_back.report() == world.report()));

        mischief.teleport_all(rolled_back);
        REQUIRE(rolled_back.step().ok());
    }
}

TEST_CASE("vector instructions change no result") {
    for (const Terrain& terrain : terrains()) {
        CAPTURE(terrain.name);
        use_vector_instructions(false);
        CHECK_FALSE(vector_instructions_in_use());
        const std::vector<std::uint64_t> portable = hashes_of_a_run(terrain);
        use_vector_instructions(true);
        CHECK(hashes_of_a_run(terrain) == portable);
    }
}

TEST_CASE("a crowd with more candidates than are worth keeping loses no pair") {
    World world = empty_world();
    Mischief mischief{terrains()[0], 4};
    for (int i = 0; i < 130; ++i) spawn_at(world, mischief.vector(1), ball());
    for (int tick = 0; tick < 4; ++tick) {
        CHECK(step_against_all_pairs(world) > 6000);
        for (const ActorId id : world.actors()) {
            if (tick < 2) world.move_by(id, mischief.vector(0.05_fx));
        }
    }
}

TEST_CASE("a swarm of several districts finds what a world made from its state finds") {
    const Terrain terrain{"swarm", {Vec3{}}, 20, 0.5_fx};
    World world = empty_world();
    Mischief mischief{terrain, 9};
    std::vector<std::pair<ActorId, Vec3>> paths;
    for (int tick = 0; tick < 5; ++tick) {
        for (const auto& [id, step] : paths) world.move_by(id, step);
        for (int i = 0; i < (tick == 0 ? 3000 : 200); ++i) {
            paths.emplace_back(spawn_at(world, mischief.somewhere(), ball()),
                               mischief.vector(0.7_fx));
        }
        World fresh = empty_world();
        for (const ActorId id : world.actors()) spawn_at(fresh, world.position(id), ball());
        REQUIRE((world.step().ok() && fresh.step().ok()));
        CHECK(world.report().events.size() > 1000);
        REQUIRE((world.report().events == fresh.report().events));
    }
}

TEST_CASE("shapes that creep past one another, and now and then turn, lose no pair") {
    const Fixed size = GENERATE(0.01_fx, 1_fx, 15_fx, 40_fx);
    const Terrain terrain{"huddle", {Vec3{}}, size * 4, size};
    World world = empty_world();
    Mischief mischief{terrain, 6};
    std::vector<std::pair<ActorId, Vec3>> paths(16);
    for (int i = 0; i < 40; ++i) {
        Collider collider = ball();
        collider.shape = mischief.shape();
        paths.emplace_back(spawn_at(world, mischief.somewhere(), collider, mischief.rotation()),
                           mischief.vector(size / 50));
    }
    std::size_t pairs = 0;
    for (int tick = 0; tick < 60; ++tick) {
        for (const auto& [id, step] : paths) {
            world.move_by(id, step);
            if (!mischief.one_in(40)) continue;
            const Quat nudge = Quat::from_axis_angle(mischief.vector(1), 0.05_fx);
            world.set_rotation(id, nudge * world.rotation(id));
        }
        pairs += step_against_all_pairs(world);
    }
    CHECK(pairs > 500);
}

TEST_CASE("a ball that creeps toward a box hits it in the very tick that they meet") {
    World world = empty_world();
    Mischief mischief{terrains()[0], 7};
    Collider crate = ball();
    crate.shape = Box{{1, 1, 1}};
    const auto start_beside = [&](const Vec3& centre) {
        const Quat rotation = mischief.rotation();
        spawn_at(world, centre, crate, rotation);
        return std::pair{spawn_at(world, centre + rotation * Vec3{2.01_fx, 0, 0}, ball()),
                         rotation * Vec3{-0.0002_fx, 0, 0}};
    };
    std::vector<std::pair<ActorId, Vec3>> paths(16);
    for (auto& path : paths) path = start_beside(mischief.vector(1000));
    CHECK(step_against_all_pairs(world) == 0);
    for (int tick = 0; tick < 60; ++tick) {
        for (const auto& [id, step] : paths) world.move_by(id, step);
        step_against_all_pairs(world);
    }
    CHECK(step_against_all_pairs(world) == paths.size());
}

TEST_CASE("a bundle of slanted rods pairs only where rods touch") {
    World world = empty_world();
    const Quat slant = Quat::from_axis_angle({1, 0, 1}, 1);
    Collider rod = ball();
    rod.shape = Capsule{0.05_fx, 300};
    for (int i = 0; i < 144; ++i) spawn_at(world, slant * Vec3{i / 12, 0, i % 12}, rod, slant);
    CHECK(step_against_all_pairs(world) == 0);

    world.move_by(ActorId{1}, slant * Vec3{0.95_fx, 250, 0});
    spawn_at(world, slant * Vec3{5.5_fx, -280, 5.5_fx}, ball());
    CHECK(step_against_all_pairs(world) == 1 + 4);
}

TEST_CASE("pairs stay in order when their actors' ids lie far apart") {
    World world = empty_world();
    Mischief mischief{terrains()[0], 8};
    for (int i = 0; i < 12; ++i) spawn_at(world, mischief.vector(0.5_fx), ball());
    for (int i = 0; i < 70'000; ++i) world.spawn({});
    for (int i = 0; i < 12; ++i) spawn_at(world, mischief.vector(0.5_fx), ball());
    CHECK(step_against_all_pairs(world) == 24 * 23 / 2);
}

TEST_CASE("max_pairs counts moving and resting pairs alike") {
    World world = empty_world(6);
    for (int i = 0; i < 4; ++i) spawn_at(world, {}, ball());
    spawn_at(world, {1.5_fx, 0, 10}, ball());
    const ActorId last = spawn_at(world, {10, 0, 10}, ball());
    CHECK(step_against_all_pairs(world) == 6);
    world.set_position(last, {0, 0, 10});
    CHECK_FALSE(world.step().ok());
}

TEST_CASE("thousands of coincident colliders") {
    World world = empty_world(10'000);
    constexpr std::size_t count = 3000;
    const auto hits_with_one_more = [&world] {
        spawn_at(world, {}, ball());
        REQUIRE(world.step().ok());
        return world.report().events.size();
    };

    SECTION("that pair fault the world") {
        for (std::size_t i = 0; i < count; ++i) spawn_at(world, {}, ball());
        CHECK_FALSE(world.step().ok());
        CHECK(world.query_shape({Sphere{1}}).size() == count);
    }
    SECTION("that ignore one another pair with one that does not") {
        for (std::size_t i = 0; i < count; ++i) spawn_at(world, {}, {.shape = Sphere{1}});
        CHECK(hits_with_one_more() == count);
    }
    SECTION("of one actor pair with another actor") {
        world.spawn({.colliders = std::vector(count, ball())});
        CHECK(hits_with_one_more() == count);
    }
}

}  // namespace bitstep::test
