#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bitstep/bitstep.hpp"
#include "bitstep/collision/camera.hpp"
#include "bitstep/games.hpp"
#include "bitstep/math/trig.hpp"

namespace bitstep::test {

/// Asks random queries and raises the answers as events, so that a replay pins them. It also uses
/// the maths, the timers and the types of variable that no stock game is sure to use.
///
/// Braces evaluate from left to right and a call's arguments do not, so every draw is in braces or
/// in a statement of its own.
class Probe final : public Game {
public:
    /// Version 2 adds the shape casts, and the shapes of scaled colliders.
    explicit Probe(std::uint32_t version) : Game("probe", version) {}

    void on_start(World& world) const override {
        for (const std::uint32_t period : {3, 6, 2, 6, 3}) {
            world.start_timer(
                6, {.name = "beat", .payload = random_point(world, 9), .period = period});
        }
    }

    void on_timer(World& world, const Timer& timer) const override {
        world.raise("beat", {{"payload", timer.payload}});
        std::vector<Fixed> trail = world.get(trail_);
        trail.insert(trail.begin(), world.random_fixed(-9, 9));
        trail.resize(4);
        world.set(trail_, trail);
    }

    void tick_actor(World& world, ActorId id) const override {
        world.set_rotation(id, world.get(id, spin_) * world.rotation(id));
    }

    void tick_mode(World& world) const override {
        ask_rays(world);
        ask_shapes(world);
        ask_plane(world);
        ask_maths(world);
        if (version() < 2) return;
        ask_shape_casts(world);
        ask_placed(world);
    }

private:
    static Vec3 random_point(World& world, Fixed reach) {
        return {world.random_fixed(-reach, reach), world.random_fixed(-reach, reach),
                world.random_fixed(-reach, reach)};
    }

    static Quat random_turn(World& world) {
        const Vec3 axis = random_point(world, 1);
        return Quat::from_axis_angle(axis, world.random_fixed(-pi, pi));
    }

    static std::int32_t random_pixel(World& world, std::int64_t low, std::int64_t high) {
        return static_cast<std::int32_t>(world.random_integer(low, high));
    }

    static QueryFilter random_filter(World& world) {
        return {.responses = {{"*", Response::block}, {"zone", Response::overlap}},
                .blocking_only = world.random_integer(0, 3) == 0,
                .exclude = {static_cast<ActorId>(world.random_integer(1, 12))}};
    }

    static void raise_hit(World& world, const Text& query, const std::optional<RayHit>& hit) {
        if (!hit) return;
        world.raise(query, {{"actor", hit->target.actor},
                            {"collider", hit->target.collider},
                            {"blocks", hit->response == Response::block},
                            {"distance", hit->distance},
                            {"point", hit->point},
                            {"normal", hit->normal}});
    }

    static void ask_rays(World& world) {
        const QueryFilter filter = random_filter(world);
        const Vec3 origin = random_point(world, world.tick() % 4 == 0 ? 900'000 : 6);
        const Ray ray{origin, random_point(world, 3) - origin, 2'000'000};
        raise_hit(world, "ray", world.query_ray(ray, filter));
        for (const RayHit& hit : world.query_ray_all(ray, filter)) raise_hit(world, "ray_all", hit);
        const Fixed radius = world.random_fixed(0.1_fx, 1);
        raise_hit(world, "sphere_cast", world.query_sphere_cast(ray, radius, filter));

        const Vec3 eye = random_point(world, 12);
        const Camera camera{.position = eye,
                            .rotation = Quat::looking_along(-eye),
                            .projection = world.tick() % 2 == 0 ? Projection::perspective
                                                                : Projection::orthographic,
                            .viewport_width = 640,
                            .viewport_height = 360};
        const Vec3 point = Vec3{320, 180, 0} + random_point(world, 90);
        raise_hit(world, "pick", world.query_ray(pick_ray(camera, point.x, point.y, 99), filter));
    }

    static void ask_shapes(World& world) {
        const QueryFilter filter = random_filter(world);
        const Vec3 size = Vec3{1, 1, 1} + random_point(world, 0.9_fx);
        for (const Shape& shape :
             {Shape{Box{size}}, Shape{Sphere{size.x}}, Shape{Capsule{size.y, size.z}}}) {
            const PlacedShape placed{shape, random_point(world, 4), random_turn(world)};
            for (const ShapeHit& hit : world.query_shape(placed, filter)) {
                world.raise("shape", {{"actor", hit.target.actor},
                                      {"normal", hit.manifold.normal},
                                      {"depth", hit.manifold.depth},
                                      {"point", hit.manifold.point}});
            }
            const auto other = static_cast<ActorId>(world.random_integer(1, 9));
            world.raise("gap", {{"gap", gap(placed, *world.placed(other, 0))}});
        }
    }

    /// Each kind of shape is cast, and then slides on from where it stops.
    static void ask_shape_casts(World& world) {
        QueryFilter filter = random_filter(world);
        if (world.tick() % 5 == 0) filter.channels = {"zone", "scaled"};
        const Vec3 size = Vec3{1, 1, 1} + random_point(world, 0.9_fx);
        for (const Shape& shape :
             {Shape{Box{size}}, Shape{Sphere{size.x}}, Shape{Capsule{size.y, size.z}}}) {
            PlacedShape mover{shape, random_point(world, world.tick() % 8 == 0 ? 900'000 : 9),
                              world.tick() % 3 == 0 ? Quat{} : random_turn(world)};
            const Ray path{mover.position, random_point(world, 3) - mover.position, 2'000'000};
            for (const RayHit& hit :
                 world.query_shape_cast_all(mover, path.direction, path.max_distance, filter)) {
                raise_hit(world, "shape_cast_all", hit);
                if (hit.penetration)
                    world.raise("penetration", {{"depth", hit.penetration->depth}});
            }
            const auto hit =
                world.query_shape_cast(mover, path.direction, path.max_distance, filter);
            raise_hit(world, "shape_cast", hit);
            if (!hit) continue;
            mover.position = point_at(path, hit->distance);
            const Vec3 along = cross(hit->normal, random_point(world, 1));
            raise_hit(world, "slide", world.query_shape_cast(mover, along, 50, filter));
        }
    }

    /// Gives one actor a new scale, and raises where its colliders then are.
    static void ask_placed(World& world) {
        const auto id = static_cast<ActorId>(world.random_integer(1, 4));
        world.set_scale(id, random_point(world, 2));
        for (std::uint32_t index = 0; index < world.collider_count(id); ++index) {
            const PlacedShape placed = *world.placed(id, index);
            const Box* const box = std::get_if<Box>(&placed.shape);
            world.raise("placed", {{"position", placed.position},
                                   {"rotation", placed.rotation},
                                   {"size", box != nullptr ? box->half_extents : Vec3{}}});
        }
    }

    static void ask_plane(World& world) {
        const Rect area{random_pixel(world, -8, 60), random_pixel(world, -8, 30), 20, 12};
        for (const ActorId id : world.query_rect(area)) world.raise("rect", {{"actor", id}});
        for (const Cell& cell : world.query_cells(area)) {
            world.raise("cells", {{"x", cell.x}, {"y", cell.y}, {"glyph", cell.glyph}});
        }

        const auto any = [&world] { return random_pixel(world, INT32_MIN, INT32_MAX); };
        const auto size = [&world] { return random_pixel(world, 0, INT32_MAX); };
        const Point point{any(), any()};
        const Rect rect{any(), any(), size(), size()};
        const Rect other_rect{any(), any(), size(), size()};
        const Circle circle{any(), any(), size()};
        const Circle other_circle{any(), any(), size()};
        world.raise("overlaps",
                    {{"tests", Value::List{overlaps(rect, other_rect), overlaps(point, rect),
                                           overlaps(circle, other_circle), overlaps(rect, circle),
                                           overlaps(point, circle)}}});
    }

    static void ask_maths(World& world) {
        const Vec3 a = random_point(world, 1000);
        const Vec3 b = random_point(world, world.tick() % 2 == 0 ? 2 : std::int64_t{1} << 45);
        world.raise("maths", {{"trig", Vec3{sin(a.x), cos(b.x), atan2(a.y, b.y)}},
                              {"scalars", Vec3{sqrt(abs(b.z)), a.x * b.x, b.y / a.y}},
                              {"products", Vec3{dot(a, b), length(b), cross(a, b).x}},
                              {"reflected", reflect(a, normalized(b))},
                              {"turned", random_turn(world) * a}});
    }

    ActorVar<Quat> spin_ = actor_var<Quat>("spin");
    WorldVar<std::vector<Fixed>> trail_ = world_var<std::vector<Fixed>>("trail");
};

/// Every game that has a golden recording.
inline Games golden_games() {
    Games known = stock_games();
    static const Probe first_probe{1};
    static const Probe second_probe{2};
    known.insert(known.end(), {&first_probe, &second_probe});
    return known;
}

/// The name of the golden files of a game's demo.
inline std::string golden_name(const Game& game) {
    return game.name().str() + (game.version() == 1 ? "" : "-" + std::to_string(game.version()));
}

}  // namespace bitstep::test
