// A second bound, for long thin shapes that lie aslant. The boxes of a bundle of those all overlap,
// so boxes alone would pair each with every other.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "collision/broad/bounds.hpp"

namespace bitstep::broad {

/// A capsule in grid steps: all within `radius` of the segment between two ends.
struct Sleeve {
    using End = std::array<std::int32_t, 3>;
    End first{};
    End last{};
    std::int64_t radius = 0;
};

/// Around the segment between two raw points, grown by a raw radius.
[[nodiscard]] Sleeve sleeve_around(const Int3& first, const Int3& last, std::int64_t radius);
[[nodiscard]] Sleeve sleeve_around(const Bounds& box);
/// `sleeves` must not be empty.
[[nodiscard]] Sleeve sleeve_around(std::span<const Sleeve> sleeves);

/// The sleeve of a solid whose `box` is far wider than it is, and nothing for any other.
[[nodiscard]] std::optional<Sleeve> sleeve_if_slanted(const Solid& solid, const Bounds& box);

/// False only if they are apart. It is weak along their lengths, where boxes are strong.
[[nodiscard]] bool may_meet(const Sleeve& a, const Sleeve& b);

/// A length that is alike for sleeves of alike size and direction, and seldom for others.
[[nodiscard]] std::int32_t slant_of(const Sleeve& sleeve);

}  // namespace bitstep::broad
