#include "declaration.hpp"

#include <string>

#include "bitstep/internal/declarations.hpp"
#include "bitstep/internal/utf8.hpp"
#include "bitstep/internal/wording.hpp"

namespace bitstep::modules {
namespace {

/// For each list: the variables of a scope, the actions, the arguments, the choices and the
/// systems.
constexpr std::size_t declared_max = 1024;
constexpr std::size_t name_size_max = 64;

Status check_name(const Text& name) {
    const auto is_control = [](char32_t c) { return c < U' ' || (c >= 0x7f && c < 0xa0); };
    const std::size_t size = name.view().size();
    const auto glyphs = size <= name_size_max ? internal::to_glyphs(name.view()) : std::nullopt;
    if (glyphs && size > 0 && std::ranges::none_of(*glyphs, is_control)) return {};
    return Error{"a name must be 1 to " + std::to_string(name_size_max) +
                 " bytes of UTF-8, with no control character"};
}

template <class Item>
Status check_names(const std::vector<Item>& items, const std::string& what) {
    if (items.size() > declared_max) return Error{internal::over_limit(declared_max, what)};
    std::vector<std::string_view> names;
    for (const Item& item : items) {
        if (Status named = check_name(item.name); !named)
            return Error{"among the " + what + ", " + named.error().message};
        names.push_back(item.name.view());
    }
    std::ranges::sort(names);
    const auto repeated = std::ranges::adjacent_find(names);
    if (repeated == names.end()) return {};
    return Error{"two of the " + what + " are named \"" + std::string{*repeated} + '"'};
}

Status check_choices(const ValueType& type) {
    if ((type.kind == ValueKind::enumeration) == type.choices.empty())
        return Error{"an enum needs choices, and no other type has them"};
    if (type.choices.size() > declared_max)
        return Error{internal::over_limit(declared_max, "choices")};
    for (const Text& choice : type.choices) {
        if (Status named = check_name(choice); !named) return named;
    }
    return {};
}

Status check_variables(const std::vector<Declaration>& variables, const std::string& what) {
    if (Status names = check_names(variables, what); !names) return names;
    for (const auto& [name, type] : variables) {
        if (Status choices = check_choices(type); !choices)
            return Error{"in \"" + name.str() + "\", " + choices.error().message};
    }
    return {};
}

Status check_join_data(const Schema& schema) {
    if (Status data = check_variables(schema.join_data, "join variables"); !data) return data;
    for (const auto& [name, type] : schema.join_data) {
        const Declaration* const seat = internal::find_declaration(schema.seat_vars, name.view());
        if (seat == nullptr || seat->type.kind != type.kind || seat->type.is_list != type.is_list ||
            seat->type.choices != type.choices) {
            return Error{"the join variable \"" + name.str() + "\" is not a seat variable too"};
        }
    }
    return {};
}

Status check_schema(const Schema& schema) {
    Status status = check_variables(schema.world_vars, "world variables");
    if (status) status = check_variables(schema.seat_vars, "seat variables");
    if (status) status = check_variables(schema.actor_vars, "actor variables");
    if (status) status = check_join_data(schema);
    if (status) status = check_names(schema.actions, "actions");
    for (const ActionDeclaration& action : schema.actions) {
        if (status) status = check_variables(action.args, "arguments of " + action.name.str());
    }
    return status;
}

Status check_indices(const std::vector<std::uint32_t>& vars, const Schema& schema,
                     const std::string& what) {
    if (vars.size() > declared_max) return Error{internal::over_limit(declared_max, what)};
    const auto is_declared = [&](std::uint32_t var) { return var < schema.actor_vars.size(); };
    if (std::ranges::all_of(vars, is_declared)) return {};
    return Error{"one of the " + what + " names an actor variable that is not declared"};
}

}  // namespace

Status check_declaration(const GameDeclaration& game) {
    Status status = check_name(game.name);
    if (status) status = check_schema(game.schema);
    if (status) status = check_indices(game.ticking_vars, game.schema, "ticking variables");
    if (status) status = check_indices(game.systems, game.schema, "systems");
    if (status && game.demo && game.demo->seats > seats_max)
        return Error{internal::over_limit(seats_max, "seats in the demo")};
    return status;
}

}  // namespace bitstep::modules
