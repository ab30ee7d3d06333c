#include <utility>

#include "bitstep/replays/player.hpp"
#include "bitstep/version.hpp"
#include "file_errors.hpp"

namespace bitstep {

FileResult<World> open_snapshot(std::span<const std::byte> snapshot, const Games& known) {
    if (!is_snapshot(snapshot))
        return FileError{FileError::Kind::foreign, "not a Bitstep snapshot"};
    const auto info = read_snapshot_info(snapshot);
    if (!info) return FileError{FileError::Kind::damaged, info.error().text()};
    if (auto has = replays::require_version("format", info->format, format_version); !has)
        return has.error();
    if (auto has = replays::require_version("rules", info->rules, rules_version); !has)
        return has.error();
    const auto game = replays::game_for(known, info->game, info->game_version);
    if (!game) return game.error();

    auto world = load_snapshot(snapshot, known);
    if (world) return *std::move(world);
    if (auto same = replays::check_game_version(known, info->game, info->game_version); !same) {
        return FileError{same.error().kind, same.error().message + ", and " + world.error().text()};
    }
    return FileError{FileError::Kind::damaged, world.error().text()};
}

}  // namespace bitstep
