#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bitstep/world/world.hpp"

namespace bitstep {

using Bytes = std::vector<std::byte>;

/// What a snapshot says of itself.
struct SnapshotInfo {
    std::uint32_t format = 0;
    std::uint32_t rules = 0;
    Text game;
    std::uint32_t game_version = 0;
    Tick tick = 0;
    std::uint64_t hash = 0;
};

/// The whole world as the bytes of a snapshot file. The same state always gives the same bytes.
/// A world whose tick has faulted holds half of that tick, and is not fit to be saved.
[[nodiscard]] Bytes save_snapshot(const World& world);

/// Whether `start`, the first eight bytes of a file or more, has a snapshot's magic number.
[[nodiscard]] bool is_snapshot(std::span<const std::byte> start);

/// Checks a snapshot's checksum, without its game. Of a newer format it reads `format` alone.
Result<SnapshotInfo> read_snapshot_info(std::span<const std::byte> snapshot);

/// Restores a world, which raises no events. Any version of the snapshot's game will do if it
/// declares the variables that are set, after `Game::upgrade` if it is a later one. No other hook
/// is called. No bytes are trusted: damage, an impossible state or a wrong hash is an error.
Result<World> load_snapshot(std::span<const std::byte> snapshot, const Games& known);

}  // namespace bitstep
