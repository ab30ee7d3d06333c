#include "world/setup.hpp"

#include "state/ranges.hpp"
#include "world/check.hpp"
#include "world/edit.hpp"

namespace bitstep {
namespace {

using internal::at;

Status check_solids(const Solids& solids) {
    if (Status ranges = internal::check_range(solids); !ranges) return ranges;
    if (solids.wall == empty_glyph || solids.oneway == empty_glyph) {
        return at(solids.wall == empty_glyph ? "wall" : "oneway",
                  Error{"a space is the empty cell that pads short rows, so it cannot be solid"});
    }
    if (solids.wall == solids.oneway) return at("oneway", Error{"is the same glyph as wall"});
    return {};
}

Status check_templates(const NameMap<ActorPatch>& templates, const Game& game) {
    if (templates.size() > commands_max) {
        return Error{"more than the limit of " + std::to_string(commands_max) + " templates"};
    }
    for (const auto& [kind, patch] : templates) {
        Status status = check_patch(patch, game);
        if (patch.id) status = at("id", Error{"a template has no id"});
        if (patch.kind && *patch.kind != kind) {
            status = at("kind", Error{"a template cannot start from another"});
        }
        if (!status) return at(kind.view(), status);
    }
    return {};
}

}  // namespace

Status load_setup(WorldState& state, Setup setup, std::span<const Text> map) {
    Status status = at("tick_rate", internal::check_range(setup.tick_rate, internal::tick_rates));
    if (status) status = at("templates", check_templates(setup.templates, *state.game));
    if (status && setup.solids) status = at("solids", check_solids(*setup.solids));
    if (!status) return status;
    state.setup = std::make_shared<const Setup>(std::move(setup));
    return at("map", load_map(state, map));
}

}  // namespace bitstep
