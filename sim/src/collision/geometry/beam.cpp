// A moving sphere meets a solid where its centre's ray meets the core grown by both radii.
#include "collision/geometry/beam.hpp"

#include "bitstep/limits.hpp"
#include "collision/geometry/core.hpp"

namespace bitstep {
namespace {

// No beam meets a solid farther from its centre: the largest sphere on the longest capsule.
constexpr std::int64_t beam_reach_max = 3 * size_max.raw();

// A beam and a solid in the solid's frame, in fine lengths.
struct LocalBeam {
    Line line;
    Int3 half;
    // Both radii.
    std::int64_t radius;
    // A ray hits what it grazes, so that it cannot slip along a seam. A sphere must penetrate, so
    // that it can slide along a floor.
    bool grazes;
};

struct Entry {
    std::int64_t distance;
    Int3 normal;
};

// Half the chord that the beam cuts from a circle of its radius, passing at this squared distance.
std::optional<std::int64_t> half_chord(const LocalBeam& beam, UnsignedWide passing) {
    const UnsignedWide limit = squared(beam.radius);
    if (passing < limit) return Root{static_cast<std::uint64_t>(limit - passing)}.value();
    if (passing == limit && beam.grazes) return 0;
    return std::nullopt;
}

std::int64_t distance_to_pass(const Line& line) {
    return -round_off(dot(line.point, line.direction), unit_bits);
}

std::optional<std::int64_t> enter_ball(const LocalBeam& beam, const Int3& centre) {
    const Line line{beam.line.point - centre, beam.line.direction};
    const std::int64_t middle = distance_to_pass(line);
    const std::optional<std::int64_t> chord = half_chord(beam, squared_length(line.at(middle)));
    if (!chord) return std::nullopt;
    return middle - *chord;
}

// Into the capsule around one edge of the core.
std::optional<std::int64_t> enter_edge(const LocalBeam& beam, const BoxEdge& edge) {
    const Line line{beam.line.point - edge.middle, beam.line.direction};
    const std::int64_t half = beam.half[edge.axis];
    const auto end_toward = [&](std::int64_t side) {
        return edge.middle + scaled(unit_along(edge.axis, side), half);
    };
    if (dot_across(edge.axis, line.direction, line.direction) == 0) {
        return enter_ball(beam, end_toward(-line.direction[edge.axis]));
    }
    const Crossing crossing{edge.axis, line.direction};
    const std::int64_t passing = crossing.length_in(cross(line.point, line.direction)[edge.axis]);
    const std::optional<std::int64_t> chord = half_chord(beam, squared(passing));
    if (!chord) return std::nullopt;

    const auto height_at = [&](std::int64_t distance) {
        const Wide rise = (Wide{line.direction[edge.axis]} * distance) >> unit_bits;
        return line.point[edge.axis] + static_cast<std::int64_t>(rise);
    };
    const std::int64_t into_tube = crossing.distance_to_axis(line.point, *chord);
    const std::int64_t height = height_at(into_tube);
    if (magnitude(height) <= half) return into_tube;
    const Int3 end = end_toward(height);
    if (const std::optional<std::int64_t> into_end = enter_ball(beam, end)) return into_end;
    // A beam that runs down the tube past its end has met it, even if rounding says otherwise.
    const std::int64_t last_height = height_at(crossing.distance_to_axis(line.point, -*chord));
    if (signed_like(last_height, height) >= half) return std::nullopt;
    return distance_to_pass({beam.line.point - end, line.direction});
}

std::optional<Entry> on_rounded_part(const LocalBeam& beam, std::optional<std::int64_t> distance) {
    if (!distance) return std::nullopt;
    const Int3 outward = offset_from_core(beam.half, beam.line.at(*distance));
    return Entry{*distance, is_zero(outward) ? -beam.line.direction : direction_of(outward)};
}

[[gnu::noinline]] std::optional<Entry> enter_any_edge(const LocalBeam& beam) {
    std::optional<std::int64_t> first;
    for (std::size_t index = 0; index < box_edge_count; ++index) {
        const std::optional<std::int64_t> distance = enter_edge(beam, box_edge(beam.half, index));
        if (distance && (!first || *distance < *first)) first = distance;
    }
    return on_rounded_part(beam, first);
}

std::optional<Entry> enter_box(const LocalBeam& beam) {
    const Int3 grown = beam.half + Int3{beam.radius, beam.radius, beam.radius};
    if (greatest(edge_gaps(grown, beam.line)) > 0) return std::nullopt;
    const Exit behind = exit_from_core(grown, beam.line.reversed());
    if (beam.radius > 0) {
        // Beside the flat middle of that face, the grown box is rounded off.
        Int3 gaps = face_gaps(beam.half, beam.line.at(-behind.distance));
        gaps[behind.axis] = 0;
        if (greatest(gaps) > 0) return enter_any_edge(beam);
    } else if (behind.distance > 0) {  // The ray starts on a face and runs along it.
        const std::size_t face = axis_of_greatest(face_gaps(beam.half, beam.line.point));
        return Entry{0, unit_along(face, beam.line.point[face])};
    }
    return Entry{-behind.distance, unit_along(behind.axis, -beam.line.direction[behind.axis])};
}

// Where the beam's whole line enters, which rounding can put just behind its start.
std::optional<Entry> enter(const LocalBeam& beam, SolidKind kind) {
    if (kind == SolidKind::box) return enter_box(beam);
    return on_rounded_part(
        beam, kind == SolidKind::sphere ? enter_ball(beam, {}) : enter_edge(beam, {1, {}}));
}

enum class Start : std::uint8_t { inside, approaching, leaving };

Start start_of(const LocalBeam& beam) {
    const Line& line = beam.line;
    if (beam.radius > 0) {
        const Int3 outward = offset_from_core(beam.half, line.point);
        if (squared_length(outward) < squared(beam.radius)) return Start::inside;
        return dot(outward, line.direction) < 0 ? Start::approaching : Start::leaving;
    }
    if (greatest(face_gaps(beam.half, line.point)) < 0) return Start::inside;
    const auto past = [&](std::size_t axis) {
        return line.direction[axis] != 0 &&
               signed_like(line.point[axis], line.direction[axis]) >= beam.half[axis];
    };
    return past(0) || past(1) || past(2) ? Start::leaving : Start::approaching;
}

// From `centre` to the beam after `distance`, in fine lengths. The result must be short: the terms
// are not, and wrap around until they cancel.
Int3 fine_offset(const Beam& beam, std::int64_t distance, const Int3& centre, int bits) {
    const auto component = [&](std::size_t i) {
        const auto start = static_cast<std::uint64_t>(beam.origin[i] - centre[i]) << unit_bits;
        const auto way = static_cast<std::uint64_t>(beam.direction[i]) * distance;
        return round_off(static_cast<std::int64_t>(start + way), unit_bits - bits);
    };
    return {component(0), component(1), component(2)};
}

}  // namespace

[[gnu::flatten]] std::optional<Beam> make_beam(const Ray& ray, Fixed radius) {
    const Int3 direction = direction_of(raw_of(ray.direction));
    if (is_zero(direction) || ray.max_distance < 0) return std::nullopt;
    return Beam{.origin = saturated_point(ray.origin),
                .direction = direction,
                .length = std::min(ray.max_distance.raw(), beam_length_max),
                .radius = std::clamp<Fixed>(radius, 0, size_max).raw()};
}

[[gnu::flatten]] bool cast(const Beam& beam, const Solid& solid, Impact& impact) {
    // Skip to just before the solid, so that every later length is as short as the solid is.
    const auto nearest = static_cast<std::int64_t>(
        wide_dot(solid.centre - beam.origin, beam.direction) >> unit_bits);
    const std::int64_t rounding = 2 + (magnitude(nearest) >> 28);
    const std::int64_t reach = std::min(reach_of(solid) + beam.radius, beam_reach_max) + rounding;
    const std::int64_t skipped = std::max<std::int64_t>(nearest - reach, 0);
    if (nearest < -reach || skipped > beam.length) return false;
    if (squared_length(beam.at(nearest) - solid.centre) > squared(reach)) return false;

    const int bits = fine_bits_for(reach);
    const LocalBeam local{.line = {to_local(solid, fine_offset(beam, skipped, solid.centre, bits)),
                                   to_local(solid, beam.direction)},
                          .half = solid.half_sizes() << bits,
                          .radius = (solid.radius + beam.radius) << bits,
                          .grazes = beam.radius == 0};
    const Start start = skipped > 0 ? Start::approaching : start_of(local);
    if (start == Start::leaving) return false;
    if (start == Start::inside) {
        impact = {0, vec3_of(beam.origin), unit_vec3_of(-beam.direction)};
        return true;
    }

    const std::optional<Entry> entry = enter(local, solid.kind);
    if (!entry) return false;
    const std::int64_t ahead = std::max<std::int64_t>(entry->distance, 0);
    const std::int64_t distance = skipped + round_off(ahead, bits);
    if (distance > beam.length) return false;
    const Int3 point = nearest_in_core(local.half, local.line.at(ahead)) +
                       scaled(entry->normal, std::int64_t{solid.radius} << bits);
    impact = {Fixed::from_raw(distance), vec3_of(solid.centre + to_world(solid, point, bits)),
              unit_vec3_of(to_world(solid, entry->normal))};
    return true;
}

}  // namespace bitstep
