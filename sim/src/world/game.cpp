#include "bitstep/world/game.hpp"

#include <algorithm>

#include "bitstep/internal/declarations.hpp"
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

Result<const Game*> find_game(const Games& known, std::string_view name) {
    for (const Game* game : known) {
        if (game->name().view() == name) return game;
    }
    return Error{"unknown game \"" + std::string{name} + "\"; this program has " +
                 internal::joined_names(known, &Game::name)};
}

}  // namespace bitstep
