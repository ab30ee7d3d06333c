#include "bitstep/internal/command_spellings.hpp"

#include <set>
#include <vector>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/internal/names_in_use.hpp"
#include "bitstep/internal/wording.hpp"
#include "spelling.hpp"

namespace bitstep::json {
namespace {

/// A kind or a channel where a command has it.
struct CommandName {
    std::string_view name;
    std::optional<Tick> tick;
    std::size_t command = 0;
    bool is_spawn = false;
    std::optional<std::size_t> collider;
    bool is_response = false;

    [[nodiscard]] std::string place() const {
        const std::string actor = (tick ? "tick " + std::to_string(*tick) + ": " : "") +
                                  "/commands" + internal::step_to(command) +
                                  (is_spawn ? "/actor" : "");
        if (!collider) return actor + "/kind";
        return actor + "/colliders" + internal::step_to(*collider) +
               (is_response ? "/responses" + pointer_to(name) : "/channel");
    }
};

struct CommandNames {
    std::vector<CommandName> kinds;
    std::vector<CommandName> channels;

    void add(std::span<const Command> commands, std::optional<Tick> tick = std::nullopt) {
        for (std::size_t i = 0; i < commands.size(); ++i) {
            if (const auto* spawn = std::get_if<command::Spawn>(&commands[i])) {
                add(spawn->actor, {.tick = tick, .command = i, .is_spawn = true});
            } else if (const auto* set = std::get_if<command::Set>(&commands[i])) {
                add(set->actor, {.tick = tick, .command = i});
            }
        }
    }

    void add(const ActorPatch& actor, CommandName use) {
        if (actor.kind && !actor.kind->empty()) {
            kinds.emplace_back(use).name = actor.kind->view();
        }
        for (std::size_t i = 0; actor.colliders && i < actor.colliders->size(); ++i) {
            const Collider& collider = (*actor.colliders)[i];
            use.collider = i;
            use.is_response = false;
            channels.emplace_back(use).name = collider.channel.view();
            use.is_response = true;
            for (const Responses::Entry& response : collider.responses) {
                if (response.name.view() == "*") continue;
                channels.emplace_back(use).name = response.name.view();
            }
        }
    }
};

class CommandSpellingCheck {
public:
    CommandSpellingCheck(const World& world, std::span<const Command> queued)
        : world_(world), queued_(queued) {}

    [[nodiscard]] Status run(const CommandNames& names) const {
        Status kinds = check(Spellings{"kind"}, names, &CommandNames::kinds, internal::visit_kinds);
        if (!kinds || names.channels.empty()) return kinds;
        Spellings channels{"channel"};
        channels.allow("*");
        return check(std::move(channels), names, &CommandNames::channels, internal::visit_channels);
    }

private:
    Status check(Spellings spellings, const CommandNames& names,
                 std::vector<CommandName> CommandNames::* sort, const auto& visit_world) const {
        // Most commands have only names that the world has, so look for those before folding any.
        std::set<std::string_view> unknown;
        for (const CommandName& use : names.*sort) unknown.insert(use.name);
        if (unknown.empty()) return {};
        visit_world(world_, [&unknown](std::string_view name) {
            unknown.erase(name);
            return !unknown.empty();
        });
        // The newest first, so that a run of similar commands does not rescan the whole queue.
        for (std::size_t end = queued_.size(); end > 0 && !unknown.empty(); --end) {
            CommandNames earlier;
            earlier.add(queued_.subspan(end - 1, 1));
            for (const CommandName& use : earlier.*sort) unknown.erase(use.name);
        }
        if (unknown.empty()) return {};

        visit_world(world_, [&spellings](std::string_view name) {
            spellings.allow(name);
            return true;
        });
        CommandNames queued;
        queued.add(queued_);
        for (const CommandName& use : queued.*sort) spellings.allow(use.name);
        for (const CommandName& use : names.*sort) {
            spellings.add(use.name, [&use] { return use.place(); });
        }
        return spellings.status();
    }

    const World& world_;
    std::span<const Command> queued_;
};

}  // namespace

Status check_spellings(const World& world, std::span<const Command> commands,
                       std::span<const Command> queued) {
    CommandNames names;
    names.add(commands);
    return CommandSpellingCheck{world, queued}.run(names);
}

Status check_spellings(const World& world, std::span<const Frame> frames) {
    CommandNames names;
    for (const Frame& frame : frames) names.add(frame.commands, frame.tick);
    return CommandSpellingCheck{world, {}}.run(names);
}

}  // namespace bitstep::json
