#include "bitstep/collision/shape.hpp"

#include "collision/geometry/collide.hpp"
#include "collision/geometry/local_pair.hpp"

namespace bitstep {
namespace {

// Every length in a gap's search is scaled to less than this.
constexpr int gap_span_bits = 29;

Int3 times_power_of_two(const Int3& v, int bits) {
    return bits >= 0 ? v << bits : round_off(v, -bits);
}

// The distance from a core to a segment is what is left of a radius so large that it reaches.
std::int64_t distance_to_segment(const Int3& half, const Line& line, std::int64_t half_length) {
    const LocalPair pair{.half_a = half,
                         .half_b = {0, half_length, 0},
                         .radius_b = 2 * unit_one,
                         .offset = line.point};
    LocalContact contact;
    collide_with_capsule(pair, line.direction, &contact);
    return pair.radius_b - contact.depth;
}

// From the core of `a` to the nearest edge of the core of `b`, times 2^bits.
std::int64_t distance_to_edges(const Solid& a, const Solid& b, int bits) {
    const Int3 half_a = times_power_of_two(a.half_sizes(), bits);
    const Int3 half_b = times_power_of_two(b.half_sizes(), bits);
    const Int3 offset = times_power_of_two(b.centre - a.centre, bits);
    std::int64_t least = INT64_MAX;
    for (std::size_t index = 0; index < box_edge_count; ++index) {
        const BoxEdge edge = box_edge(half_b, index);
        const Line line{to_local(a, offset + to_world(b, edge.middle)),
                        to_local(a, b.axis(edge.axis))};
        least = std::min(least, distance_to_segment(half_a, line, half_b[edge.axis]));
    }
    return least;
}

}  // namespace

std::optional<Manifold> contact(const PlacedShape& a, const PlacedShape& b) {
    Manifold manifold;
    if (!collide(make_solid(a), make_solid(b), manifold)) return std::nullopt;
    return manifold;
}

Fixed gap(const PlacedShape& a, const PlacedShape& b) {
    const Solid first = make_solid(a);
    const Solid second = make_solid(b);
    if (penetrates(first, second)) return 0;
    const std::int64_t span = std::max(
        {greatest(magnitudes(second.centre - first.centre)), reach_of(first), reach_of(second)});
    const int bits = std::countl_zero(static_cast<std::uint64_t>(span)) - (64 - gap_span_bits);
    // Of two boxes that are apart, one has a nearest point on an edge.
    const std::int64_t cores =
        std::min(distance_to_edges(first, second, bits), distance_to_edges(second, first, bits));
    const std::int64_t raw =
        times_power_of_two({cores, 0, 0}, -bits)[0] - first.radius - second.radius;
    return Fixed::from_raw(std::max<std::int64_t>(raw, 0));
}

}  // namespace bitstep
