#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bitstep/limits.hpp"
#include "bitstep/world/actor.hpp"

namespace bitstep {

/// What a world starts from.
struct Scene {
    Text game = "sandbox";
    std::uint64_t seed = 1;
    /// Ticks a second when a host paces the world. It changes no other result.
    std::uint32_t tick_rate = 60;
    /// A tick that finds more 3D pairs than this, or more 2D trigger pairs, faults the world.
    std::uint32_t max_pairs = max_pairs_default;
    Values vars;
    /// The initial fields of an actor, by kind.
    NameMap<ActorPatch> templates;
    /// The tile map, one glyph a cell, from the top row down.
    std::vector<Text> map;
    std::optional<Solids> solids;
    std::vector<ActorPatch> actors;
    /// These pin a version of the engine's rules and of the game. The default is the highest.
    std::optional<std::uint32_t> rules;
    std::optional<std::uint32_t> game_version;
    /// A tick in which a WebAssembly game needs more fuel than this faults the world.
    std::uint32_t max_fuel = max_fuel_default;

    bool operator==(const Scene&) const = default;
};

}  // namespace bitstep
