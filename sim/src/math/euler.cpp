#include "bitstep/internal/euler.hpp"

#include "math/integer.hpp"
#include "math/rotation.hpp"

namespace bitstep::internal {
namespace {

struct HalfAngle {
    Wide sin;
    Wide cos;
};

// Degrees are converted directly to a binary angle, because `Fixed` radians would miss a right
// angle by 2^-17.
HalfAngle half_angle_of(Fixed degrees) {
    constexpr std::int64_t period = Fixed{720}.raw();
    const auto wrapped = static_cast<UnsignedWide>((degrees.raw() % period + period) % period);
    const auto binary_angle = static_cast<BinaryAngle>((wrapped << 64) / period);
    return {unit_sin(binary_angle), unit_cos(binary_angle)};
}

}  // namespace

Quat from_euler_degrees(const Vec3& degrees) {
    const HalfAngle x = half_angle_of(degrees.x);
    const HalfAngle y = half_angle_of(degrees.y);
    const HalfAngle z = half_angle_of(degrees.z);
    const auto narrowed = [](Wide product) {
        return static_cast<std::int64_t>(detail::shift_rounded(product, unit_bits));
    };
    return *Quat::from_raw(narrowed(y.cos * x.sin * z.cos + y.sin * x.cos * z.sin),
                           narrowed(y.sin * x.cos * z.cos - y.cos * x.sin * z.sin),
                           narrowed(y.cos * x.cos * z.sin - y.sin * x.sin * z.cos),
                           narrowed(y.cos * x.cos * z.cos + y.sin * x.sin * z.sin));
}

}  // namespace bitstep::internal
