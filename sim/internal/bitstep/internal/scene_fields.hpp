// The description of a scene.
#pragma once

#include "bitstep/internal/actor_fields.hpp"
#include "bitstep/world/scene.hpp"

namespace bitstep::internal {

template <>
struct Names<Edge> {
    static constexpr std::array<std::string_view, 4> names{"left", "right", "top", "bottom"};
};

template <>
struct Describe<Solids> {
    static void fields(auto&& visit, auto&... solids) {
        visit(Field{1, "tile", Presence::required, {1, tile_size_max}}, solids.tile...);
        visit(Field{2, "wall", Presence::required}, solids.wall...);
        visit(Field{3, "oneway"}, solids.oneway...);
        visit(Field{4, "open_edges"}, solids.open_edges...);
    }
};

inline constexpr Range tick_rates{1, tick_rate_max};
inline constexpr Range fuel_budgets{1, fuel_max};

template <>
struct Describe<Scene> {
    static void fields(auto&& visit, auto&... scene) {
        visit(Field{1, "game"}, scene.game...);
        visit(Field{2, "seed"}, scene.seed...);
        visit(Field{3, "tick_rate", Presence::optional, tick_rates}, scene.tick_rate...);
        visit(Field{4, "max_pairs"}, scene.max_pairs...);
        visit(Field{5, "vars"}, scene.vars...);
        visit(Field{6, "templates"}, scene.templates...);
        visit(Field{7, "map"}, scene.map...);
        visit(Field{8, "solids"}, scene.solids...);
        visit(Field{9, "actors"}, scene.actors...);
        visit(Field{10, "rules"}, scene.rules...);
        visit(Field{11, "game_version"}, scene.game_version...);
        visit(Field{12, "max_fuel", Presence::optional, fuel_budgets}, scene.max_fuel...);
    }
};

}  // namespace bitstep::internal
