// Ray casts, and the sphere casts of rules 1, against one shape. Such a sphere cast is a ray cast
// against the shape's core, expanded by both radii.
#include "collision/geometry/cast.hpp"

#include "bitstep/limits.hpp"
#include "collision/geometry/core.hpp"

namespace bitstep {
namespace {

// The greatest distance from a shape's centre at which a cast can hit it: the largest sphere
// against the longest capsule.
constexpr std::int64_t cast_reach_max = 3 * size_max.raw();

// A cast and a shape in the shape's frame, in scaled-up lengths (see `fine_bits_for`).
struct LocalCast {
    UnitLine line;
    Int3 half;
    // The sum of both radii.
    std::int64_t radius;
    // A ray hits what it grazes, so that it cannot slip along a seam. A sphere must penetrate, so
    // that it can slide along a floor.
    bool grazes;
};

struct EntryPoint {
    std::int64_t distance;
    Int3 normal;
};

// Half the chord that the cast's line cuts from a circle of the cast's radius. `passing` is the
// squared distance from the line to the circle's centre.
std::optional<std::int64_t> half_chord(const LocalCast& cast, UnsignedWide passing) {
    const UnsignedWide limit = squared(cast.radius);
    if (passing < limit) return SquareRoot{static_cast<std::uint64_t>(limit - passing)}.value();
    if (passing == limit && cast.grazes) return 0;
    return std::nullopt;
}

std::int64_t distance_to_pass(const UnitLine& line) {
    return -round_off(dot(line.point, line.direction), unit_bits);
}

std::optional<std::int64_t> enter_sphere(const LocalCast& cast, const Int3& centre) {
    const UnitLine line{cast.line.point - centre, cast.line.direction};
    const std::int64_t middle = distance_to_pass(line);
    const std::optional<std::int64_t> chord = half_chord(cast, squared_length(line.at(middle)));
    if (!chord) return std::nullopt;
    return middle - *chord;
}

// The distance at which the cast enters the capsule around one edge of the core.
std::optional<std::int64_t> enter_edge(const LocalCast& cast, const BoxEdge& edge) {
    const UnitLine line{cast.line.point - edge.middle, cast.line.direction};
    const std::int64_t half = cast.half[edge.axis];
    const auto end_toward = [&](std::int64_t side) {
        return edge.middle + scaled(unit_along(edge.axis, side), half);
    };
    if (dot_across(edge.axis, line.direction, line.direction) == 0) {
        return enter_sphere(cast, end_toward(-line.direction[edge.axis]));
    }
    const ProjectedDirection projected{edge.axis, line.direction};
    const std::int64_t passing = projected.length_in(cross(line.point, line.direction)[edge.axis]);
    const std::optional<std::int64_t> chord = half_chord(cast, squared(passing));
    if (!chord) return std::nullopt;

    const auto height_at = [&](std::int64_t distance) {
        const Wide rise = (Wide{line.direction[edge.axis]} * distance) >> unit_bits;
        return line.point[edge.axis] + static_cast<std::int64_t>(rise);
    };
    const std::int64_t into_cylinder = projected.distance_to_axis(line.point, *chord);
    const std::int64_t height = height_at(into_cylinder);
    if (magnitude(height) <= half) return into_cylinder;
    const Int3 end = end_toward(height);
    if (const std::optional<std::int64_t> into_end = enter_sphere(cast, end)) return into_end;
    // A cast that travels inside the cylinder past its end has hit the end cap, even if rounding
    // says otherwise.
    const std::int64_t last_height = height_at(projected.distance_to_axis(line.point, -*chord));
    if (signed_like(last_height, height) >= half) return std::nullopt;
    return distance_to_pass({cast.line.point - end, line.direction});
}

std::optional<EntryPoint> on_rounded_part(const LocalCast& cast,
                                          std::optional<std::int64_t> distance) {
    if (!distance) return std::nullopt;
    const Int3 outward = offset_from_core(cast.half, cast.line.at(*distance));
    return EntryPoint{*distance, is_zero(outward) ? -cast.line.direction : direction_of(outward)};
}

[[gnu::noinline]] std::optional<EntryPoint> enter_any_edge(const LocalCast& cast) {
    std::optional<std::int64_t> first;
    for (std::size_t index = 0; index < box_edge_count; ++index) {
        const std::optional<std::int64_t> distance = enter_edge(cast, box_edge(cast.half, index));
        if (distance && (!first || *distance < *first)) first = distance;
    }
    return on_rounded_part(cast, first);
}

std::optional<EntryPoint> enter_box(const LocalCast& cast) {
    const Int3 grown = cast.half + Int3{cast.radius, cast.radius, cast.radius};
    if (greatest(edge_gaps(grown, cast.line)) > 0) return std::nullopt;
    const CoreExit behind = exit_from_core(grown, cast.line.reversed());
    if (cast.radius > 0) {
        // Outside the flat part of the face, the expanded box has rounded edges.
        Int3 gaps = face_gaps(cast.half, cast.line.at(-behind.distance));
        gaps[behind.axis] = 0;
        if (greatest(gaps) > 0) return enter_any_edge(cast);
    } else if (behind.distance > 0) {  // The ray starts on a face and runs along it.
        const std::size_t face = axis_of_greatest(face_gaps(cast.half, cast.line.point));
        return EntryPoint{0, unit_along(face, cast.line.point[face])};
    }
    return EntryPoint{-behind.distance, unit_along(behind.axis, -cast.line.direction[behind.axis])};
}

// Where the cast's infinite line enters the shape. Rounding can put that just behind the origin.
std::optional<EntryPoint> find_entry(const LocalCast& cast, ConvexKind kind) {
    static_assert(convex_kind_count == 3, "cast against the new kind here");
    if (kind == ConvexKind::box) return enter_box(cast);
    return on_rounded_part(
        cast, kind == ConvexKind::sphere ? enter_sphere(cast, {}) : enter_edge(cast, {1, {}}));
}

enum class CastStart : std::uint8_t { inside, approaching, leaving };

CastStart start_of(const LocalCast& cast) {
    const UnitLine& line = cast.line;
    if (cast.radius > 0) {
        const Int3 outward = offset_from_core(cast.half, line.point);
        if (squared_length(outward) < squared(cast.radius)) return CastStart::inside;
        return dot(outward, line.direction) < 0 ? CastStart::approaching : CastStart::leaving;
    }
    if (greatest(face_gaps(cast.half, line.point)) < 0) return CastStart::inside;
    const auto past = [&](std::size_t axis) {
        return line.direction[axis] != 0 &&
               signed_like(line.point[axis], line.direction[axis]) >= cast.half[axis];
    };
    return past(0) || past(1) || past(2) ? CastStart::leaving : CastStart::approaching;
}

}  // namespace

Int3 fine_offset(const Cast& cast, std::int64_t distance, const Int3& centre, int bits) {
    // The terms may be large: they wrap around and cancel.
    const auto component = [&](std::size_t i) {
        const auto start = static_cast<std::uint64_t>(cast.origin[i] - centre[i]) << unit_bits;
        const auto way = static_cast<std::uint64_t>(cast.direction[i]) * distance;
        return round_off(static_cast<std::int64_t>(start + way), unit_bits - bits);
    };
    return {component(0), component(1), component(2)};
}

CastHit hit_from_inside(const Cast& cast) {
    return {0, vec3_of(cast.origin), unit_vec3_of(-cast.direction)};
}

Vec3 point_at(const Ray& ray, Fixed distance) {
    const std::optional<Cast> cast = make_cast({ray.origin, ray.direction, distance});
    return cast ? vec3_of(cast->at(cast->length)) : ray.origin;
}

[[gnu::flatten]] std::optional<Cast> make_cast(const Ray& ray, Fixed radius) {
    const Int3 direction = direction_of(raw_of(ray.direction));
    if (is_zero(direction) || ray.max_distance < 0) return std::nullopt;
    const std::int64_t size = std::clamp<Fixed>(radius, 0, size_max).raw();
    return Cast{.origin = saturated_point(ray.origin),
                .direction = direction,
                .length = std::min(ray.max_distance.raw(), cast_length_max),
                .radius = size,
                .half_extents = {size, size, size}};
}

[[gnu::flatten]] bool intersect(const Cast& cast, const Convex& convex, CastHit& hit) {
    // Skip to just before the shape, so that all later lengths are on the scale of the shape.
    const auto nearest = static_cast<std::int64_t>(
        wide_dot(convex.centre - cast.origin, cast.direction) >> unit_bits);
    const std::int64_t rounding = 2 + (magnitude(nearest) >> 28);
    const std::int64_t reach =
        std::min(bounding_radius_of(convex) + cast.radius, cast_reach_max) + rounding;
    const std::int64_t skipped = std::max<std::int64_t>(nearest - reach, 0);
    if (nearest < -reach || skipped > cast.length) return false;
    if (squared_length(cast.at(nearest) - convex.centre) > squared(reach)) return false;

    const int bits = fine_bits_for(reach);
    const LocalCast local{
        .line = {to_local(convex, fine_offset(cast, skipped, convex.centre, bits)),
                 to_local(convex, cast.direction)},
        .half = convex.half_sizes() << bits,
        .radius = (convex.radius + cast.radius) << bits,
        .grazes = cast.radius == 0};
    const CastStart start = skipped > 0 ? CastStart::approaching : start_of(local);
    if (start == CastStart::leaving) return false;
    if (start == CastStart::inside) {
        hit = hit_from_inside(cast);
        return true;
    }

    const std::optional<EntryPoint> entry = find_entry(local, convex.kind);
    if (!entry) return false;
    const std::int64_t ahead = std::max<std::int64_t>(entry->distance, 0);
    const std::int64_t distance = skipped + round_off(ahead, bits);
    if (distance > cast.length) return false;
    const Int3 point = nearest_in_core(local.half, local.line.at(ahead)) +
                       scaled(entry->normal, std::int64_t{convex.radius} << bits);
    hit = {Fixed::from_raw(distance), vec3_of(convex.centre + to_world(convex, point, bits)),
           unit_vec3_of(to_world(convex, entry->normal))};
    return true;
}

}  // namespace bitstep
