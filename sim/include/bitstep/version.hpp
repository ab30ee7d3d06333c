#pragma once

#include <cstdint>
#include <string_view>

namespace bitstep {

/// The release of the library, such as "1.0.0".
[[nodiscard]] std::string_view product_version();

/// The newest layout of snapshots and replays. Format 2 adds a WebAssembly game's module, and the
/// files of a linked game are written in format 1.
inline constexpr std::uint32_t format_version = 2;

/// The newest simulation rules, which a scene gets unless it pins others. A world keeps the version
/// that it was created with.
inline constexpr std::uint32_t rules_version = 2;

}  // namespace bitstep
