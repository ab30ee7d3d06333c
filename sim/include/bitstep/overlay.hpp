// Colliders as line segments, for a client to draw over its own picture. See
// docs/guides/overlay.md.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bitstep/world/world.hpp"

namespace bitstep {

struct Segment {
    Vec3 from;
    Vec3 to;
    bool operator==(const Segment&) const = default;
};

/// The segments of a whole circle. Each is within 0.5% of the radius from the true one.
inline constexpr int circle_segments = 32;

/// In world coordinates: a box's 12 edges; a sphere's three great circles; or a capsule's two
/// rings, its four sides and two arcs over each end.
[[nodiscard]] std::vector<Segment> wireframe(const PlacedShape& shape);

/// One 3D collider.
struct Wireframe {
    ColliderRef collider;
    bool enabled = true;
    PlacedShape shape;
    std::vector<Segment> segments;
};

/// The 3D colliders of every living actor, disabled ones included, by actor and collider.
[[nodiscard]] std::vector<Wireframe> wireframes(const World& world);

/// One 2D collider.
struct Outline {
    enum class Kind : std::uint8_t { solid, one_way, body, lift, trigger, kinematic };

    ActorId actor = ActorId::none;
    Kind kind = Kind::solid;
    /// In pixels, with y down and z = 0: clockwise from the top left corner.
    std::array<Segment, 4> segments;
};

/// The 2D collider of every living actor that has one, by actor.
[[nodiscard]] std::vector<Outline> outlines(const World& world);

}  // namespace bitstep
