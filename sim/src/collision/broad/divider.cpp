#include "collision/broad/divider.hpp"

#include "collision/geometry/core.hpp"

namespace bitstep::broad {
namespace {

/// Solids that reach no farther than this together cannot meet once their proxies' centres are far
/// enough apart to wrap around.
constexpr std::int64_t divided_reach_max = std::int64_t{32'000} << step_bits;

/// How far the solid's core reaches along `normal`, times that one's length, less under one.
std::int64_t core_reach_along(const Solid& solid, const Int3& normal) {
    const Int3 slopes{dot(solid.axis(0), normal), dot(solid.axis(1), normal),
                      dot(solid.axis(2), normal)};
    return dot(magnitudes(slopes), solid.half_sizes()) >> unit_bits;
}

}  // namespace

[[gnu::flatten]] Divider::Divider(const Solid& a, const Solid& b, const Int3& direction) {
    const int dropped = bits_in(direction) - normal_bits;
    if (dropped < 0 || reach_of(a) + reach_of(b) > divided_reach_max) return;

    const auto shortened = [&](std::size_t axis) {
        return signed_like(magnitude(direction[axis]) >> dropped, direction[axis]);
    };
    const Int3 either_way{shortened(0), shortened(1), shortened(2)};
    const Int3 normal = signed_like(either_way, dot(either_way, b.centre - a.centre));

    constexpr int length_bits = 8;
    const Root length{static_cast<std::uint64_t>(dot(normal, normal)) << (2 * length_bits)};
    const std::int64_t radii = (length.value() + 1) * (a.radius + b.radius) >> length_bits;
    const std::int64_t reach = core_reach_along(a, normal) + core_reach_along(b, normal) + radii;
    // Centres are rounded to steps. What rounds here and in the narrow phase is far below one more.
    const std::int64_t margin = dot(magnitudes(normal), {1, 1, 1}) + (1 << normal_bits);

    normal_ = {static_cast<std::int8_t>(normal[0]), static_cast<std::int8_t>(normal[1]),
               static_cast<std::int8_t>(normal[2])};
    clearance_ = static_cast<std::uint16_t>((((reach >> step_bits) + margin) >> normal_bits) + 1);
}

}  // namespace bitstep::broad
