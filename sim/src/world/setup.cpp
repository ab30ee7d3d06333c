#include "world/setup.hpp"

#include <algorithm>
#include <utility>

#include "state/ranges.hpp"
#include "world/check.hpp"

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
    if (templates.size() > templates_max) {
        return Error{internal::over_limit(templates_max, "templates")};
    }
    for (const auto& [kind, patch] : templates) {
        Status status = check_patch(patch, game);
        if (patch.id) status = at("id", Error{"a template has no id"});
        if (patch.occupants && !patch.occupants->empty()) {
            status = at("occupants", Error{"a template has no occupants"});
        }
        if (patch.kind && *patch.kind != kind) {
            status = at("kind", Error{"a template cannot start from another"});
        }
        if (!status) return at(kind.view(), status);
    }
    return {};
}

Status load_map(WorldState& state, std::span<const Text> rows) {
    std::vector<std::u32string> glyphs;
    std::size_t width = 0;
    const auto too_large = [&] {
        const auto side = static_cast<std::size_t>(map_side_max);
        return rows.size() > side || width > side ||
               std::cmp_greater(std::uint64_t{width} * rows.size(), map_cells_max);
    };
    for (std::size_t y = 0; y < rows.size() && !too_large(); ++y) {
        std::optional<std::u32string> row = internal::to_glyphs(rows[y].view());
        if (!row) return at(y, Error{"expected UTF-8 text with no null character"});
        width = std::max(width, row->size());
        glyphs.push_back(std::move(*row));
    }
    if (too_large()) {
        return Error{"larger than the limit of " + std::to_string(map_side_max) +
                     " cells a side and " + std::to_string(map_cells_max) + " in all"};
    }
    state.plane.set_map(glyphs, state.setup->solids);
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
