#include "bitstep/overlay.hpp"

#include <utility>

#include "bitstep/math/trig.hpp"

namespace bitstep {

namespace overlay {
namespace {

constexpr int quarter_segments = circle_segments / 4;

// Mirrored from the first quarter, so that circles close and are exactly symmetric.
Fixed sine_of_step(int step) {
    const int in_half = step % (2 * quarter_segments);
    const int in_quarter = in_half <= quarter_segments ? in_half : 2 * quarter_segments - in_half;
    const Fixed sine = sin(pi * in_quarter / (2 * quarter_segments));
    return step % circle_segments < 2 * quarter_segments ? sine : -sine;
}

// From `centre + start` toward `centre + quarter`, and on round.
void add_arc(std::vector<Segment>& out, const Vec3& centre, const Vec3& start, const Vec3& quarter,
             int segments) {
    Vec3 from = centre + start;
    for (int step = 1; step <= segments; ++step) {
        const Vec3 to =
            centre + start * sine_of_step(step + quarter_segments) + quarter * sine_of_step(step);
        out.push_back({std::exchange(from, to), to});
    }
}

void add_local(std::vector<Segment>& out, const Box& box) {
    const Vec3& half = box.half_extents;
    for (const int a : {-1, 1}) {
        for (const int b : {-1, 1}) {
            out.push_back({{-half.x, half.y * a, half.z * b}, {half.x, half.y * a, half.z * b}});
            out.push_back({{half.x * a, -half.y, half.z * b}, {half.x * a, half.y, half.z * b}});
            out.push_back({{half.x * a, half.y * b, -half.z}, {half.x * a, half.y * b, half.z}});
        }
    }
}

void add_local(std::vector<Segment>& out, const Sphere& sphere) {
    const Vec3 x{sphere.radius, 0, 0};
    const Vec3 y{0, sphere.radius, 0};
    const Vec3 z{0, 0, sphere.radius};
    add_arc(out, {}, x, y, circle_segments);
    add_arc(out, {}, y, z, circle_segments);
    add_arc(out, {}, z, x, circle_segments);
}

void add_local(std::vector<Segment>& out, const Capsule& capsule) {
    const Vec3 x{capsule.radius, 0, 0};
    const Vec3 z{0, 0, capsule.radius};
    const Vec3 top{0, capsule.half_height, 0};
    for (const int end : {-1, 1}) {
        const Vec3 tip{0, capsule.radius * end, 0};
        add_arc(out, top * end, x, z, circle_segments);
        add_arc(out, top * end, x, tip, circle_segments / 2);
        add_arc(out, top * end, z, tip, circle_segments / 2);
    }
    for (const Vec3& side : {x, z, -x, -z}) out.push_back({side - top, side + top});
}

Outline::Kind kind_of(const Collider2d& collider, const std::optional<Body>& body) {
    if (collider.is_trigger) return Outline::Kind::trigger;
    if (!body) return collider.one_way ? Outline::Kind::one_way : Outline::Kind::solid;
    if (collider.one_way) return Outline::Kind::lift;
    return body->kinematic ? Outline::Kind::kinematic : Outline::Kind::body;
}

std::array<Segment, 4> edges_of(const Point& position, const Collider2d& collider) {
    const Fixed left = Fixed{position.x} + collider.offx;
    const Fixed top = Fixed{position.y} + collider.offy;
    const Vec3 a{left, top, 0};
    const Vec3 b{left + collider.w, top, 0};
    const Vec3 c{left + collider.w, top + collider.h, 0};
    const Vec3 d{left, top + collider.h, 0};
    return {{{a, b}, {b, c}, {c, d}, {d, a}}};
}

}  // namespace
}  // namespace overlay

std::vector<Segment> wireframe(const PlacedShape& shape) {
    std::vector<Segment> segments;
    std::visit([&](const auto& local) { overlay::add_local(segments, local); }, shape.shape);
    for (Segment& segment : segments) {
        segment = {shape.position + shape.rotation * segment.from,
                   shape.position + shape.rotation * segment.to};
    }
    return segments;
}

std::vector<Wireframe> wireframes(const World& world) {
    std::vector<Wireframe> all;
    for (const ActorId id : world.actors()) {
        if (!world.alive(id)) continue;
        for (std::uint32_t index = 0; index < world.collider_count(id); ++index) {
            const Collider collider = *world.collider(id, index);
            const PlacedShape shape = *world.placed(id, index);
            all.push_back(
                {{id, index, collider.channel}, collider.enabled, shape, wireframe(shape)});
        }
    }
    return all;
}

std::vector<Outline> outlines(const World& world) {
    std::vector<Outline> all;
    for (const ActorId id : world.actors()) {
        const std::optional<Collider2d> collider = world.collider2d(id);
        if (!collider || !world.alive(id)) continue;
        all.push_back({id, overlay::kind_of(*collider, world.body(id)),
                       overlay::edges_of(*world.position2d(id), *collider)});
    }
    return all;
}

}  // namespace bitstep
