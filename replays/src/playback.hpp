// Shared by playback, verification and re-recording.
#pragma once

#include <optional>

#include "bitstep/replays/verify.hpp"

namespace bitstep::replays {

/// Loads a keyframe of the replay that `info` describes.
FileResult<World> load_keyframe(const record::Keyframe& keyframe, const ReplayInfo& info,
                                const Games& known);

/// Loads the keyframe that a reader is positioned at after `open` or `seek`.
FileResult<World> load_next_keyframe(ReplayReader& reader, const Games& known);

Divergence divergence_at(Tick tick, Divergence::Kind kind, const std::string& what);

/// Compares a tick with its record. `stepped` is what `world.step` returned.
std::optional<Divergence> compare_step(const World& world, const Status& stepped,
                                       const record::Step& step);

std::optional<Divergence> compare_closing(const Report& closing, const record::End& end);

}  // namespace bitstep::replays
