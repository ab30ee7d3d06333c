// Refuses a command's kind or channel that differs from a known one only in letter case or white
// space. Call these where a user's commands come in. A recorded frame must apply as it is.
#pragma once

#include <span>

#include "bitstep/world/world.hpp"

namespace bitstep::json {

/// The known names are the world's, those of `queued`, and those of the earlier `commands`.
Status check_spellings(const World& world, std::span<const Command> commands,
                       std::span<const Command> queued = {});

/// The same for frames in order of tick. The error's place starts with the tick.
Status check_spellings(const World& world, std::span<const Frame> frames);

}  // namespace bitstep::json
