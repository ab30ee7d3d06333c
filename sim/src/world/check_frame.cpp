#include <algorithm>

#include "bitstep/internal/frame_fields.hpp"
#include "state/patch.hpp"
#include "state/ranges.hpp"
#include "world/check.hpp"

namespace bitstep {
namespace {

using internal::at;

Status check_action(const Action& action, const Game& game) {
    const std::vector<ActionDeclaration>& actions = game.schema().actions;
    const auto declared = std::ranges::find(actions, action.name, &ActionDeclaration::name);
    if (declared != actions.end()) {
        return at("args", check_values(action.args, declared->args, Unsetting::refused));
    }
    return at("name", Error{"unknown action \"" + action.name.str() + "\"; the game declares " +
                            internal::joined_names(actions, &ActionDeclaration::name)});
}

Error too_many_actions() {
    return {internal::over_limit(actions_max, "actions for one seat in one tick")};
}

Status check_action_counts(const std::vector<Input>& inputs) {
    if (std::ranges::all_of(inputs, [](const Input& input) { return input.actions.empty(); })) {
        return {};
    }
    std::array<std::size_t, seats_max> counts{};
    return internal::check_each(inputs, [&counts](const Input& input) -> Status {
        counts[input.seat] += input.actions.size();
        if (counts[input.seat] <= actions_max) return {};
        return at("actions", too_many_actions());
    });
}

struct CommandChecker {
    const Game& game;

    // An actor with a kind is not whole until it meets its world's template.
    Status operator()(const command::Spawn& spawn) const {
        Status status = check_patch(spawn.actor, game);
        if (status && !spawn.actor.kind) {
            status = check_patched(instantiate(spawn.actor, {}), spawn.actor, Origin::made);
        }
        return at("actor", status);
    }

    Status operator()(const command::Set& set) const {
        if (!set.actor.id) return at("id", Error{"missing; it names the actor to change"});
        return check_patch(set.actor, game);
    }

    Status operator()(const command::SetVars& set) const {
        return at("vars", check_values(set.vars, game.schema().world_vars, Unsetting::allowed));
    }

    Status operator()(const auto& other) const { return internal::check_range(other); }
};

}  // namespace

Status check(const Command& command, const Game& game) {
    return std::visit(CommandChecker{game}, command);
}

Status check(const Input& input, const Game& game) {
    if (Status ranges = internal::check_range(input); !ranges) return ranges;
    if (input.actions.size() > actions_max) return at("actions", too_many_actions());
    const auto check_one = [&game](const Action& action) { return check_action(action, game); };
    return at("actions", internal::check_each(input.actions, check_one));
}

Status check(const Join& join, const Game& game) {
    if (Status ranges = internal::check_range(join); !ranges) return ranges;
    return at("data", check_values(join.data, game.schema().join_data, Unsetting::refused));
}

Status check(const Frame& frame, const Game& game) {
    if (frame.commands.size() > commands_max) {
        return at("commands", Error{internal::over_limit(commands_max, "commands in one tick")});
    }
    const auto check_all = [&game](const auto& items) {
        return internal::check_each(items, [&game](const auto& item) { return check(item, game); });
    };
    Status status = at("commands", check_all(frame.commands));
    if (status) status = at("joins", check_all(frame.joins));
    if (status) status = at("leaves", internal::check_range(frame.leaves));
    if (status) status = at("inputs", check_all(frame.inputs));
    if (status) status = at("inputs", check_action_counts(frame.inputs));
    return status;
}

}  // namespace bitstep
