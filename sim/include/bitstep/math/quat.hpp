#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "bitstep/math/vec3.hpp"

namespace bitstep {

/// A rotation: a quaternion with 30 fraction bits whose length is always within 2^-28 of 1.
class Quat {
public:
    static constexpr int fraction_bits = 30;
    static constexpr std::int32_t raw_one = std::int32_t{1} << fraction_bits;

    /// No rotation.
    constexpr Quat() = default;

    /// From raw components of any magnitude. They are kept as they are if their length is within
    /// 2^-28 of `raw_one`, and normalised otherwise. Four zeros give nothing.
    [[nodiscard]] static std::optional<Quat> from_raw(std::int64_t x, std::int64_t y,
                                                      std::int64_t z, std::int64_t w);

    /// A right-handed rotation by `radians` about `axis`, of any length. A zero axis gives
    /// identity.
    [[nodiscard]] static Quat from_axis_angle(const Vec3& axis, Fixed radians);

    /// The rotation that points local -Z along `forward`, with local +Y as near to +Y as possible.
    [[nodiscard]] static Quat looking_along(const Vec3& forward);

    /// x, y, z and w.
    [[nodiscard]] constexpr const std::array<std::int32_t, 4>& raw() const { return raw_; }

    [[nodiscard]] constexpr Quat inverse() const {
        return Quat{{-raw_[0], -raw_[1], -raw_[2], raw_[3]}};
    }

    constexpr bool operator==(const Quat& other) const {
        // Comparing the arrays would call the C library.
        return ((raw_[0] ^ other.raw_[0]) | (raw_[1] ^ other.raw_[1]) | (raw_[2] ^ other.raw_[2]) |
                (raw_[3] ^ other.raw_[3])) == 0;
    }

private:
    constexpr explicit Quat(const std::array<std::int32_t, 4>& raw) : raw_(raw) {}

    std::array<std::int32_t, 4> raw_{0, 0, 0, raw_one};
};

/// The rotation `second` after the rotation `first`.
[[nodiscard]] Quat operator*(const Quat& second, const Quat& first);

/// `v` rotated by `rotation`.
[[nodiscard]] Vec3 operator*(const Quat& rotation, const Vec3& v);

}  // namespace bitstep
