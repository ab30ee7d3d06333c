// Crowds of characters in random levels of flush pieces.
#include "kit/level.hpp"

namespace bitstep::testing {
namespace {

constexpr int level_half_size = 4;

/// Adds what stands on one floor tile: a step, a wall, a ramp, a pillar, an overhang or nothing.
void add_obstacle(std::vector<PlacedShape>& pieces, const Vec3& tile, Random& random) {
    const std::int64_t kind = random.integer(0, 11);
    const Fixed half_height = Fixed::ratio(random.integer(1, 6), 16);
    const Quat yaw = turned(y_axis, 90 * random.integer(0, 3));
    const Quat tilt = yaw * turned(z_axis, random.integer(10, 70));
    if (kind <= 2)
        pieces.push_back({Box{{0.5_fx, half_height, 0.5_fx}}, tile + y_axis * half_height});
    if (kind == 3) pieces.push_back({Box{{0.5_fx, 1, 0.02_fx}}, tile + y_axis, yaw});
    if (kind == 4) pieces.push_back({Box{{0.7_fx, 0.1_fx, 0.5_fx}}, tile, tilt});
    if (kind == 5) pieces.push_back({Capsule{half_height, 0.5_fx}, tile});
    if (kind == 6) pieces.push_back({Box{{0.5_fx, 0.1_fx, 0.5_fx}}, tile + y_axis * 2.2_fx, tilt});
}

/// A tiled floor with obstacles, inside thin walls. It is turned by `frame`.
std::vector<PlacedShape> random_level(Random& random, const Quat& frame) {
    std::vector<PlacedShape> pieces;
    for (int x = -level_half_size; x <= level_half_size; ++x) {
        for (int z = -level_half_size; z <= level_half_size; ++z) {
            pieces.push_back({Box{{0.5_fx, 0.05_fx, 0.5_fx}}, {x, -0.05_fx, z}});
            add_obstacle(pieces, {x, 0, z}, random);
        }
        for (int side = 0; side < 4; ++side) {
            const Quat yaw = turned(y_axis, 90 * side);
            pieces.push_back(
                {Box{{0.5_fx, 9, 0.02_fx}}, yaw * Vec3{x, 8, level_half_size + 0.5_fx}, yaw});
        }
    }
    for (PlacedShape& piece : pieces) {
        piece = {piece.shape, frame * piece.position, frame * piece.rotation};
    }
    return pieces;
}

/// Every position of every character, which is checked to be in the level and outside its pieces.
std::vector<Vec3> walk_crowd(const std::vector<PlacedShape>& pieces, const Quat& frame,
                             Random random) {
    Level level;
    for (const PlacedShape& piece : pieces) level.add(piece);
    std::vector<Character> crowd;
    crowd.reserve(8);
    for (int i = 0; i < 8; ++i) crowd.emplace_back(level, frame * Vec3{0.3_fx * i - 1, 4, i % 3});
    std::vector<Vec3> headings(crowd.size());
    std::vector<Vec3> paths;
    for (int tick = 0; tick < 150; ++tick) {
        for (std::size_t i = 0; i < crowd.size(); ++i) {
            if (random.integer(0, 19) == 0) {
                const Vec3 direction{random.fixed(-1, 1), 0, random.fixed(-1, 1)};
                headings[i] = direction * (i == 0 ? 2 : 0.15_fx);
            }
            const bool jumps = random.integer(0, 29) == 0 && crowd[i].last.ground;
            crowd[i].walk(headings[i] + y_axis * (jumps ? 0.16_fx : 0));
            paths.push_back(crowd[i].position());

            const Vec3 local = frame.inverse() * paths.back();
            const bool is_in_level = local.y > 0.85_fx && std::max(abs(local.x), abs(local.z)) <
                                                              level_half_size + 0.5_fx;
            if (!is_in_level || level.is_in_scenery(crowd[i].id)) {
                FAIL("character " << i << " is in or beyond scenery in tick " << tick);
            }
        }
    }
    return paths;
}

}  // namespace

TEST_CASE(
    "a crowd never ends a tick inside scenery, and its paths do not depend on the pieces' ids") {
    const std::uint64_t seed = GENERATE(range(0, 9));
    CAPTURE(seed);
    Random random{seed};
    const std::array frames{Quat{}, turned(y_axis, random.integer(1, 89)),
                            turned({random.fixed(-1, 1), 5, 1}, 30)};
    const Quat frame = frames[seed % frames.size()];
    std::vector<PlacedShape> pieces = random_level(random, frame);
    const std::vector<Vec3> paths = walk_crowd(pieces, frame, Random{seed});
    shuffle(pieces, random);
    CHECK((walk_crowd(pieces, frame, Random{seed}) == paths));
    CHECK(std::ranges::any_of(paths, [](const Vec3& at) { return length({at.x, 0, at.z}) > 4; }));
}

}  // namespace bitstep::testing
