#include "bitstep/world/game.hpp"

#include <algorithm>
#include <set>

#include "bitstep/internal/declarations.hpp"
#include "bitstep/internal/game_versions.hpp"
#include "bitstep/internal/wording.hpp"

namespace bitstep {

Game::Game(Text name, std::uint32_t version) : name_(std::move(name)), version_(version) {
    BITSTEP_ASSERT(!name_.empty());
}

Text Game::action(const Text& name) {
    for (const ActionDeclaration& other : schema_.actions) BITSTEP_ASSERT(other.name != name);
    schema_.actions.push_back({name, {}});
    return name;
}

std::uint32_t Game::append(std::vector<Declaration>& list, Declaration declaration) {
    const bool name_is_unique =
        internal::find_declaration(list, declaration.name.view()) == nullptr;
    BITSTEP_ASSERT(name_is_unique);
    const bool only_an_enum_has_choices =
        (declaration.type.kind == ValueKind::enumeration) == !declaration.type.choices.empty();
    BITSTEP_ASSERT(only_an_enum_has_choices);
    list.push_back(std::move(declaration));
    return static_cast<std::uint32_t>(list.size() - 1);
}

std::vector<Declaration>& Game::args_of(const Text& action_name) {
    const auto declared = std::ranges::find(schema_.actions, action_name, &ActionDeclaration::name);
    BITSTEP_ASSERT(declared != schema_.actions.end());
    return declared->args;
}

Games latest_games(const Games& known) {
    Games latest;
    for (const Game* game : known) {
        const auto same_name = std::ranges::find(latest, game->name(), &Game::name);
        if (same_name == latest.end()) {
            latest.push_back(game);
        } else if (game->version() > (*same_name)->version()) {
            *same_name = game;
        }
    }
    return latest;
}

Result<const Game*> find_game(const Games& known, std::string_view name) {
    const Games latest = latest_games(known);
    for (const Game* game : latest) {
        if (game->name().view() == name) return game;
    }
    return Error{"unknown game \"" + std::string{name} + "\"; this program has " +
                 internal::joined_names(latest, &Game::name)};
}

Result<const Game*> find_game(const Games& known, std::string_view name, std::uint32_t version) {
    if (Result<const Game*> any = find_game(known, name); !any) return any;
    for (const Game* game : known) {
        if (game->name().view() == name && game->version() == version) return game;
    }
    return Error{"unknown version " + std::to_string(version) + " of the game \"" +
                 std::string{name} + "\"; this program has " + internal::versions_of(known, name)};
}

namespace internal {

Result<const Game*> find_saved_game(const Games& known, std::string_view name,
                                    std::uint32_t version) {
    const Result<const Game*> own = find_game(known, name, version);
    return own ? own : find_game(known, name);
}

Result<const Game*> find_scene_game(const Games& known, const Scene& scene) {
    Result<const Game*> latest = find_game(known, scene.game.view());
    if (!latest) return latest.error().within("/game");
    if (!scene.game_version) return latest;
    Result<const Game*> pinned = find_game(known, scene.game.view(), *scene.game_version);
    if (!pinned) return pinned.error().within("/game_version");
    return pinned;
}

std::string version_numbers(const Games& known, std::string_view name) {
    std::set<std::uint32_t> versions;
    for (const Game* game : known) {
        if (game->name().view() == name) versions.insert(game->version());
    }
    const auto as_text = [](std::uint32_t version) { return Text{std::to_string(version)}; };
    return joined_names(versions, as_text);
}

std::string versions_of(const Games& known, std::string_view name) {
    const std::string numbers = version_numbers(known, name);
    return (numbers.find(',') == std::string::npos ? "version " : "versions ") + numbers;
}

}  // namespace internal
}  // namespace bitstep
