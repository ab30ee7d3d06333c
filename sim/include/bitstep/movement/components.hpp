#pragma once

#include <cstdint>
#include <vector>

#include "bitstep/ids.hpp"
#include "bitstep/math/fixed.hpp"
#include "bitstep/movement/overlap.hpp"

namespace bitstep {

enum class Policy : std::uint8_t { platformer = 0, top_down = 1 };

/// Makes an actor move in 2D. Speeds are pixels a tick, with y down.
struct Body {
    Fixed vx;
    Fixed vy;
    Fixed gravity;
    /// Caps `vy` under the platformer policy, if positive.
    Fixed max_fall;
    /// The sub-pixel remainder that is still to be moved. The engine maintains these.
    Fixed rx;
    Fixed ry;
    Policy policy = Policy::platformer;

    /// Outputs of the last movement step.
    bool on_ground = false;
    bool hit_wall = false;
    bool hit_ceiling = false;

    /// Makes the body a moving platform that nothing stops. It pushes and carries other bodies.
    bool kinematic = false;
    /// Set it to fall through the one-way surface that the body stands on. The engine clears it.
    bool drop = false;
    /// An output: in the last step, a kinematic body pushed this body, which could not give way.
    bool squashed = false;

    bool operator==(const Body&) const = default;
};

/// A rectangle at an actor's 2D position plus an offset: a solid, a one-way solid or a trigger.
struct Collider2d {
    std::int32_t w = 0;
    std::int32_t h = 0;
    std::int32_t offx = 0;
    std::int32_t offy = 0;
    bool is_trigger = false;
    bool one_way = false;
    /// Two colliders interact if each one's mask shares a bit with the other's layer. 0 is all
    /// bits.
    std::uint32_t layer = 0;
    std::uint32_t mask = 0;

    /// A trigger's outputs from the last movement step.
    ActorId hit = ActorId::none;
    bool entered = false;
    bool exited = false;

    bool operator==(const Collider2d&) const = default;
};

/// One cell of the tile map, as a Unicode code point.
using Glyph = char32_t;

/// What pads a short row of the map. It is never solid.
inline constexpr Glyph empty_glyph = U' ';

/// A side of the tile map.
enum class Edge : std::uint8_t { left, right, top, bottom };

/// Turns on collision with the tile map.
struct Solids {
    /// The side of a cell in pixels.
    std::int32_t tile = 0;
    Glyph wall = 0;
    /// 0 for none.
    Glyph oneway = 0;
    /// The sides beyond which there is no wall. A world lists each once, in the order of `Edge`.
    std::vector<Edge> open_edges{};

    bool operator==(const Solids&) const = default;
};

/// A cell of the tile map by column and row.
struct Cell {
    std::int32_t x = 0;
    std::int32_t y = 0;
    Glyph glyph = empty_glyph;

    bool operator==(const Cell&) const = default;
};

}  // namespace bitstep
