#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/world/world.hpp"

namespace bitstep {

using Bytes = std::vector<std::byte>;

/// The fields of a snapshot's header.
struct SnapshotInfo {
    std::uint32_t format = 0;
    std::uint32_t rules = 0;
    Text game;
    std::uint32_t game_version = 0;
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// The SHA-256 of a WebAssembly game's module. A linked game has none.
    std::optional<std::array<std::uint8_t, 32>> module_digest;
    /// The module if the snapshot carries it, and the encoded state. Both point into the snapshot.
    std::span<const std::byte> module;
    std::span<const std::byte> state;
};

/// The whole world as the bytes of a snapshot file. The same state always gives the same bytes. Do
/// not save a world whose tick has faulted: it holds a half-finished tick.
/// The snapshot of a WebAssembly game carries the game's module.
[[nodiscard]] Bytes save_snapshot(const World& world);

/// The same with only the module's digest, for a reader that already has the module.
[[nodiscard]] Bytes save_snapshot_without_module(const World& world);

/// Whether `start`, the first eight bytes of a file or more, has a snapshot's magic number.
[[nodiscard]] bool is_snapshot(std::span<const std::byte> start);

/// Checks the checksum and reads the header, with no game. For a newer format, only `format` is
/// set.
Result<SnapshotInfo> read_snapshot_info(std::span<const std::byte> snapshot);

/// Restores a world, and raises no events. It uses the snapshot's own version of the game if
/// `known` has it. Otherwise the highest version works if it declares the variables that are set. A
/// later version runs `Game::upgrade` first, and no other hook runs.
/// It never runs a module that the snapshot carries: `open_snapshot`, in `replays`, does.
/// The bytes are untrusted: damage, an impossible state or a wrong hash is an error.
Result<World> load_snapshot(std::span<const std::byte> snapshot, const Games& known);

}  // namespace bitstep
