// Most candidates that are apart in one pass are apart in the next, and for the same reason.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "collision/broad/proxy.hpp"

namespace bitstep::broad {

/// A direction, and how far apart along it two centres must be for their solids to be clear of each
/// other. That holds wherever they go, until one turns or changes. The default parts nothing.
class Divider {
public:
    Divider() = default;
    /// It is right for any `direction`, and useful if the solids lie apart along that.
    Divider(const Solid& a, const Solid& b, const Int3& direction);

    /// True only if the solids do not penetrate.
    [[nodiscard]] bool parts(const Proxy& a, const Proxy& b) const {
        const auto along = [&](std::size_t axis) {
            return normal_[axis] * static_cast<std::int16_t>(b.centre[axis] - a.centre[axis]);
        };
        return along(0) + along(1) + along(2) > clearance_ << normal_bits;
    }

private:
    static constexpr int normal_bits = 7;

    /// From `a` toward `b`, with `normal_bits` fraction bits. It is not of unit length.
    std::array<std::int8_t, 3> normal_{};
    /// In steps, times the normal's length.
    std::uint16_t clearance_ = 0;
};

}  // namespace bitstep::broad
