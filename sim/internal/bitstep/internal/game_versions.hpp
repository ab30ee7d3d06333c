// Which version of a game a file or a scene gets.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bitstep/world/game.hpp"
#include "bitstep/world/scene.hpp"

namespace bitstep::internal {

/// The game for a stored world: its own version if that is known, and otherwise the highest.
Result<const Game*> find_saved_game(const Games& known, std::string_view name,
                                    std::uint32_t version);

/// The version that the scene pins, or the highest. An error names the place in the scene.
Result<const Game*> find_scene_game(const Games& known, const Scene& scene);

/// The known versions of a game, such as "1, 2".
[[nodiscard]] std::string version_numbers(const Games& known, std::string_view name);
/// Such as "version 1" or "versions 1, 2".
[[nodiscard]] std::string versions_of(const Games& known, std::string_view name);

}  // namespace bitstep::internal
