// Colliders in motion, described in no library's terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bitstep/collision/shape.hpp"
#include "bitstep/math/random.hpp"

namespace bitstep::bench {

enum class Role : std::uint8_t {
    scenery,  ///< Never moves, and ignores other scenery.
    solid,    ///< Blocks everything.
    ghost,    ///< Ignores everything.
    trigger,  ///< Overlaps ghosts.
};

struct Item {
    PlacedShape placed;
    Vec3 velocity;
    Role role = Role::solid;
};

struct Bounds {
    Vec3 low;
    Vec3 high;
};

/// What befalls movers each tick, beside bouncing between the bounds.
struct Upheaval {
    bool spinning = false;
    int teleported_percent = 0;
    int replaced_percent = 0;
    Item (*draw_replacement)(Random&, const Bounds&, std::size_t index) = nullptr;
};

/// Goes on in a straight line, or back, bouncing between the bounds.
void bounce(Vec3& position, Vec3& velocity, const Bounds& bounds, std::int64_t ticks);

struct Move {
    std::uint32_t index = 0;
    Vec3 position;
    Quat rotation;
};

struct Replacement {
    std::uint32_t index = 0;
    Item item;
};

/// One tick's changes. A replaced item is among the moves as well.
struct Turn {
    std::vector<Replacement> replacements;
    std::vector<Move> moves;
};

struct Stage {
    Bounds bounds;
    Random random{0};
    std::vector<Item> items;
    Upheaval upheaval;
    /// Libraries that compute in floating point are given positions relative to this.
    Vec3 origin;

    /// Moves on by one tick.
    Turn advance();
    /// Moves forward or back in time, with no upheaval.
    void skip(std::int64_t ticks);
};

/// Both ends are included. Stages are defined by these exact draws.
std::int64_t draw(Random& random, std::int64_t low, std::int64_t high);
Fixed draw_fixed(Random& random, Fixed low, Fixed high);
Vec3 draw_point(Random& random, const Bounds& bounds);

}  // namespace bitstep::bench
