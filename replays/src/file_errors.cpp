#include "file_errors.hpp"

#include "bitstep/internal/game_versions.hpp"
#include "bitstep/internal/wording.hpp"

namespace bitstep::replays {
namespace {

std::string game_and_version(const Text& name, std::uint32_t version) {
    return "the game \"" + name.str() + "\" version " + std::to_string(version);
}

}  // namespace

FileStatus require_version(const char* of_what, std::uint32_t version, std::uint32_t newest) {
    const Status status = internal::check_version(of_what, version, newest);
    if (status) return {};
    const auto kind = version == 0 ? FileError::Kind::damaged : FileError::Kind::unsupported;
    return FileError{kind, status.error().message};
}

FileResult<const Game*> game_for(const Games& known, const Text& name, std::uint32_t version) {
    if (const auto game = internal::find_saved_game(known, name.view(), version)) return *game;
    return needs(game_and_version(name, version),
                 known.empty()
                     ? "no game"
                     : "only " + internal::joined_names(latest_games(known), &Game::name));
}

FileStatus check_game_version(const Games& known, const Text& name, std::uint32_t version) {
    const auto game = game_for(known, name, version);
    if (!game) return game.error();
    if ((*game)->version() == version) return {};
    return needs(game_and_version(name, version), internal::versions_of(known, name.view()));
}

FileStatus check_game_version(std::uint32_t version, const Game& game) {
    if (version == game.version()) return {};
    return check_game_version({&game}, game.name(), version);
}

}  // namespace bitstep::replays
