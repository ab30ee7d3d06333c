#pragma once

#include <optional>
#include <string>

#include "bitstep/replays/reader.hpp"

namespace bitstep::cli {

/// The world in a scene, a snapshot or a replay, whichever the file's content is. With no `tick`,
/// a replay gives its last whole one. Messages start with the path.
FileResult<World> open_world(const std::string& path, const Games& known,
                             std::optional<Tick> tick = std::nullopt);

/// 1 for a divergence, and 2 for anything else.
[[nodiscard]] int exit_code_of(const FileError& error);

}  // namespace bitstep::cli
