#pragma once

#include <cstddef>
#include <cstdint>

#include "bitstep/math/fixed.hpp"

namespace bitstep {

/// Each coordinate of an actor's position lies within plus or minus this.
inline constexpr Fixed position_max = 1'000'000;
/// Each coordinate of a collider's offset lies within plus or minus this, after scaling.
inline constexpr Fixed offset_max = 16'384;
/// The range of radii and half sizes after scaling. A capsule's half height may also be less.
inline constexpr Fixed size_min = Fixed::ratio(1, 64);
inline constexpr Fixed size_max = 16'384;
/// The bound on a scale, and on a size or an offset before scaling.
inline constexpr Fixed unscaled_max = 1 << 30;

/// 2D positions and offsets lie within plus or minus this, and 2D sizes are at most this.
inline constexpr std::int32_t pixel_max = 1 << 30;
/// The bound on a 2D body's velocity, gravity and fall speed: just under 32,768 pixels a tick.
inline constexpr Fixed body_speed_max = Fixed::from_raw(INT32_MAX);
inline constexpr std::int32_t tile_size_max = 1 << 14;
inline constexpr std::int32_t map_side_max = 1 << 16;
inline constexpr std::int64_t map_cells_max = 1 << 26;

inline constexpr std::size_t actors_max = 1'000'000;
/// The 3D colliders of all actors together.
inline constexpr std::size_t colliders_max = 4'000'000;
/// The bytes in all actors' names and kinds, and their colliders' names, channels and responses.
inline constexpr std::size_t name_bytes_max = std::size_t{1} << 28;
/// The bytes of text in all actors' variables, enums' names included, and the items of their lists.
inline constexpr std::size_t variable_bytes_max = std::size_t{1} << 28;
inline constexpr std::size_t variable_items_max = 16'000'000;
/// The bytes in the names of both channels of every 3D pair of one tick.
inline constexpr std::size_t pair_channel_bytes_max = std::size_t{1} << 28;
inline constexpr std::size_t templates_max = 1'000'000;
inline constexpr std::size_t timers_max = 1'000'000;
/// The number of different channels that a world's colliders can be on at one time.
inline constexpr std::size_t channels_max = 256;
inline constexpr std::uint32_t max_pairs_default = 1'000'000;
/// The fuel that a WebAssembly game may use in one tick: the default, and the most.
inline constexpr std::uint32_t max_fuel_default = 50'000'000;
inline constexpr std::uint32_t fuel_max = 1'000'000'000;
inline constexpr std::uint32_t tick_rate_max = 1000;

/// The commands in one frame.
inline constexpr std::size_t commands_max = 1'000'000;
/// The pairs of colliders that one call of `explain_pair` answers for.
inline constexpr std::size_t explained_pairs_max = 65'536;

inline constexpr std::uint32_t seats_max = 256;
inline constexpr std::size_t axes_max = 8;
/// The actions of one seat in one tick.
inline constexpr std::size_t actions_max = 64;

}  // namespace bitstep
