#pragma once

#include <cstdint>
#include <string_view>

namespace bitstep {

/// The release of the library, such as "1.0.0".
[[nodiscard]] std::string_view product_version();

/// The newest layout of snapshots and replays, which is the one that this release writes.
inline constexpr std::uint32_t format_version = 1;

/// The newest simulation rules, which a scene gets unless it pins others. A world keeps the version
/// that it was created with.
inline constexpr std::uint32_t rules_version = 2;

}  // namespace bitstep
