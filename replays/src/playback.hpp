// Shared by playback, verification and re-recording.
#pragma once

#include <optional>

#include "bitstep/replays/verify.hpp"

namespace bitstep::replays {

/// A snapshot's header in the form of a replay's.
[[nodiscard]] ReplayInfo file_info(const SnapshotInfo& snapshot);

/// Reads a snapshot's header, and refuses a newer format or newer rules.
FileResult<SnapshotInfo> read_supported_info(std::span<const std::byte> snapshot);

/// Loads a snapshot with this game, whichever code saved it.
FileResult<World> restore(std::span<const std::byte> snapshot, std::uint32_t game_version,
                          const Game& game);

/// Whether a snapshot's header is that of a keyframe of this replay, at that tick.
[[nodiscard]] bool is_keyframe_of(const SnapshotInfo& snapshot, Tick tick,
                                  const ReplayInfo& replay);

/// Loads a keyframe of the replay that `info` describes.
FileResult<World> load_keyframe(const record::Keyframe& keyframe, const ReplayInfo& info,
                                const Game& game);

/// Loads the keyframe that a reader stands before after `open` or `seek`.
FileResult<World> load_next_keyframe(ReplayReader& reader, const Game& game);

Divergence divergence_at(Tick tick, Divergence::Kind kind, const std::string& what);

/// Compares a tick with its record. `stepped` is what `world.step` returned.
std::optional<Divergence> compare_step(const World& world, const Status& stepped,
                                       const record::Step& step);

std::optional<Divergence> compare_closing(const Report& closing, const record::End& end);

}  // namespace bitstep::replays
