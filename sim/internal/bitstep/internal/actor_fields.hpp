// The description of an actor and its components.
#pragma once

#include "bitstep/internal/fields.hpp"
#include "bitstep/limits.hpp"
#include "bitstep/world/actor.hpp"

namespace bitstep::internal {

// These ranges apply before scaling. Scaled sizes depend on the actor, and are checked with it.
inline constexpr Range unscaled_size{1, unscaled_max.raw()};
inline constexpr Range pixel_place{-pixel_max, pixel_max};
inline constexpr Range pixel_size{1, pixel_max};
inline constexpr Range body_speed = around_zero(body_speed_max);
inline constexpr Range sub_pixel{1 - Fixed::raw_one, Fixed::raw_one - 1};

template <>
struct Describe<Box> {
    static constexpr std::string_view name = "box";
    static void fields(auto&& visit, auto&... box) {
        visit(Field{1, "half_extents", Presence::required, unscaled_size}, box.half_extents...);
    }
};

template <>
struct Describe<Sphere> {
    static constexpr std::string_view name = "sphere";
    static void fields(auto&& visit, auto&... sphere) {
        visit(Field{1, "radius", Presence::required, unscaled_size}, sphere.radius...);
    }
};

template <>
struct Describe<Capsule> {
    static constexpr std::string_view name = "capsule";
    static void fields(auto&& visit, auto&... capsule) {
        visit(Field{1, "radius", Presence::required, unscaled_size}, capsule.radius...);
        visit(Field{2, "half_height", Presence::required, between(0, unscaled_max)},
              capsule.half_height...);
    }
};

template <>
struct Choice<Shape> {
    static constexpr std::string_view key = "type";
};

template <>
struct Names<Response> {
    static constexpr std::array<std::string_view, 3> names{"ignore", "overlap", "block"};
};

template <>
struct Describe<Collider> {
    static void fields(auto&& visit, auto&... collider) {
        visit(Field{1, "shape", Presence::required}, collider.shape...);
        visit(Field{2, "offset", Presence::optional, around_zero(unscaled_max)},
              collider.offset...);
        visit(Field{3, "rotation"}, collider.rotation...);
        visit(Field{4, "enabled"}, collider.enabled...);
        visit(Field{5, "name"}, collider.name...);
        visit(Field{6, "channel"}, collider.channel...);
        visit(Field{7, "responses"}, collider.responses...);
    }
};

template <>
struct Describe<Point> {
    static void fields(auto&& visit, auto&... point) {
        visit(Field{1, "x", Presence::always, pixel_place}, point.x...);
        visit(Field{2, "y", Presence::always, pixel_place}, point.y...);
    }
};

template <>
struct Describe<Body> {
    static void fields(auto&& visit, auto&... body) {
        visit(Field{1, "vx", Presence::always, body_speed}, body.vx...);
        visit(Field{2, "vy", Presence::always, body_speed}, body.vy...);
        visit(Field{3, "gravity", Presence::always, body_speed}, body.gravity...);
        visit(Field{4, "max_fall", Presence::always, body_speed}, body.max_fall...);
        visit(Field{5, "rx", Presence::always, sub_pixel}, body.rx...);
        visit(Field{6, "ry", Presence::always, sub_pixel}, body.ry...);
        visit(Field{7, "policy", Presence::always, {0, 1}}, body.policy...);
        visit(Field{8, "on_ground", Presence::always}, body.on_ground...);
        visit(Field{9, "hit_wall", Presence::always}, body.hit_wall...);
        visit(Field{10, "hit_ceiling", Presence::always}, body.hit_ceiling...);
        visit(Field{11, "kinematic", Presence::always}, body.kinematic...);
        visit(Field{12, "drop", Presence::always}, body.drop...);
        visit(Field{13, "squashed", Presence::always}, body.squashed...);
    }
};

template <>
struct Describe<Collider2d> {
    static void fields(auto&& visit, auto&... collider) {
        visit(Field{1, "w", Presence::always, pixel_size}, collider.w...);
        visit(Field{2, "h", Presence::always, pixel_size}, collider.h...);
        visit(Field{3, "offx", Presence::always, pixel_place}, collider.offx...);
        visit(Field{4, "offy", Presence::always, pixel_place}, collider.offy...);
        visit(Field{5, "is_trigger", Presence::always}, collider.is_trigger...);
        visit(Field{6, "one_way", Presence::always}, collider.one_way...);
        visit(Field{7, "layer", Presence::always}, collider.layer...);
        visit(Field{8, "mask", Presence::always}, collider.mask...);
        visit(Field{9, "hit", Presence::always}, collider.hit...);
        visit(Field{10, "entered", Presence::always}, collider.entered...);
        visit(Field{11, "exited", Presence::always}, collider.exited...);
    }
};

/// An actor's fields come in four groups that change at different rates. Each group is hashed
/// separately, so that moving an actor does not rehash its colliders.
template <>
struct Describe<Actor> {
    static void definition(auto&& visit, auto&... actor) {
        visit(Field{1, "id", Presence::always, {1, UINT32_MAX}}, actor.id...);
        visit(Field{2, "name"}, actor.name...);
        visit(Field{3, "kind"}, actor.kind...);
        visit(Field{4, "destroyed"}, actor.destroyed...);
        visit(Field{5, "scale", Presence::optional, around_zero(unscaled_max)}, actor.scale...);
        visit(Field{6, "colliders"}, actor.colliders...);
    }
    static void pose(auto&& visit, auto&... actor) {
        visit(Field{7, "position", Presence::always, around_zero(position_max)}, actor.position...);
        visit(Field{8, "rotation"}, actor.rotation...);
    }
    static void components2d(auto&& visit, auto&... actor) {
        visit(Field{9, "position2d"}, actor.position2d...);
        visit(Field{10, "body"}, actor.body...);
        visit(Field{11, "collider2d"}, actor.collider2d...);
        visit(Field{12, "occupants"}, actor.occupants...);
    }
    static void variables(auto&& visit, auto&... actor) { visit(Field{13, "vars"}, actor.vars...); }

    static void fields(auto&& visit, auto&... actor) {
        definition(visit, actor...);
        pose(visit, actor...);
        components2d(visit, actor...);
        variables(visit, actor...);
    }
};

template <>
struct Describe<PointPatch> : Describe<Point> {};
template <>
struct Describe<BodyPatch> : Describe<Body> {};
template <>
struct Describe<Collider2dPatch> : Describe<Collider2d> {};
template <>
struct Describe<ActorPatch> : Describe<Actor> {};

template <>
struct Describe<Removed> {
    static void fields(auto&& /*visit*/, auto&... /*removed*/) {}
};

}  // namespace bitstep::internal
