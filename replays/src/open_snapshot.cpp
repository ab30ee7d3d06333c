#include <utility>

#include "bitstep/replays/player.hpp"
#include "bitstep/version.hpp"
#include "file_errors.hpp"

namespace bitstep {

FileResult<World> open_snapshot(std::span<const std::byte> snapshot, const Games& known) {
    if (!is_snapshot(snapshot))
        return FileError{FileError::Kind::foreign, "not a Bitstep snapshot"};
    const auto info = read_snapshot_info(snapshot);
    if (!info) return damaged(info.error().text());
    if (auto has = check_version("format", info->format, format_version); !has) return has.error();
    if (auto has = check_version("rules", info->rules, rules_version); !has) return has.error();
    const auto game = game_for(known, info->game, info->game_version);
    if (!game) return game.error();

    auto world = load_snapshot(snapshot, known);
    if (world) return *std::move(world);
    if (auto same = check_game_version(info->game_version, **game); !same) {
        return FileError{same.error().kind,
                         same.error().message + ", in which " + world.error().text()};
    }
    return damaged(world.error().text());
}

}  // namespace bitstep
