#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bitstep/collision/collider.hpp"
#include "bitstep/movement/components.hpp"
#include "bitstep/world/value.hpp"

namespace bitstep {

/// The whole state of one actor, as a plain value.
struct Actor {
    ActorId id = ActorId::none;
    Text name;
    Text kind;
    Vec3 position;
    Quat rotation;
    Vec3 scale{1, 1, 1};
    std::vector<Collider> colliders;
    std::optional<Point> position2d;
    std::optional<Body> body;
    std::optional<Collider2d> collider2d;
    /// The colliders inside a 2D trigger after the last movement step, by ascending id.
    std::vector<ActorId> occupants;
    Values vars;
    /// Destroyed, but not yet removed.
    bool destroyed = false;

    bool operator==(const Actor&) const = default;
};

// A patch names some fields of a component and leaves the rest as they are.

struct PointPatch {
    std::optional<std::int32_t> x;
    std::optional<std::int32_t> y;
    bool operator==(const PointPatch&) const = default;
};

struct BodyPatch {
    std::optional<Fixed> vx;
    std::optional<Fixed> vy;
    std::optional<Fixed> gravity;
    std::optional<Fixed> max_fall;
    std::optional<Fixed> rx;
    std::optional<Fixed> ry;
    std::optional<Policy> policy;
    std::optional<bool> on_ground;
    std::optional<bool> hit_wall;
    std::optional<bool> hit_ceiling;
    std::optional<bool> kinematic;
    std::optional<bool> drop;
    std::optional<bool> squashed;
    bool operator==(const BodyPatch&) const = default;
};

struct Collider2dPatch {
    std::optional<std::int32_t> w;
    std::optional<std::int32_t> h;
    std::optional<std::int32_t> offx;
    std::optional<std::int32_t> offy;
    std::optional<bool> is_trigger;
    std::optional<bool> one_way;
    std::optional<std::uint32_t> layer;
    std::optional<std::uint32_t> mask;
    std::optional<ActorId> hit;
    std::optional<bool> entered;
    std::optional<bool> exited;
    bool operator==(const Collider2dPatch&) const = default;
};

/// Takes a component off an actor. In JSON it is `null`.
struct Removed {
    bool operator==(const Removed&) const = default;
};

/// Empty leaves the component alone. A patch changes it, adding it if needed. `Removed` removes it.
template <class Patch>
using ComponentPatch = std::optional<std::variant<Patch, Removed>>;

/// An actor as scenes, templates and commands give it: the fields that differ from its template,
/// or from the actor that it changes. Components and variables merge, and lists replace.
struct ActorPatch {
    std::optional<ActorId> id;
    std::optional<Text> name;
    std::optional<Text> kind;
    std::optional<Vec3> position;
    std::optional<Quat> rotation;
    std::optional<Vec3> scale;
    std::optional<std::vector<Collider>> colliders;
    ComponentPatch<PointPatch> position2d;
    ComponentPatch<BodyPatch> body;
    ComponentPatch<Collider2dPatch> collider2d;
    std::optional<std::vector<ActorId>> occupants;
    /// An empty value unsets its variable.
    Values vars;
    std::optional<bool> destroyed;

    bool operator==(const ActorPatch&) const = default;
};

}  // namespace bitstep
