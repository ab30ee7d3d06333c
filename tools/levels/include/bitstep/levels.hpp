// Imports Tiled maps and LDtk levels as scenes. docs/guides/levels.md says what becomes of each
// feature.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/result.hpp"
#include "bitstep/world/scene.hpp"

namespace bitstep::levels {

inline constexpr char wall_glyph = '#';
inline constexpr char one_way_glyph = '-';
inline constexpr char open_glyph = '.';

struct Options {
    /// Selectors. Each names a layer or a group, such as `Ground` or `Cave/Rocks`. A colon and a
    /// list of values select a part of it, as in `Collisions:1,stone` or `World:collides=true`.
    std::vector<std::string> solid;
    std::vector<std::string> one_way;
    /// An LDtk level, by identifier, by iid or by number from 0. The first is the default.
    std::optional<std::string> level;
    /// Reads an external tileset, template or level. The path is absolute, or relative to the main
    /// file's folder. May be empty.
    std::function<Result<std::string>(const std::string& path)> read_file;
    /// Selectors for actors with a trigger collider.
    std::vector<std::string> trigger;
    /// Selectors for actors with a name, a position and no collider.
    std::vector<std::string> marker;
    /// The absolute path of the main file's folder, if it has one. It is only used to see that two
    /// paths, such as `set.tsx` and `../maps/set.tsx`, name the same tileset.
    std::string folder;
    /// The map's sides beyond which there is no wall.
    std::vector<Edge> open_edges;
};

struct Imported {
    /// A tile map, its `solids`, and an actor for each trigger, marker and box that is not a cell.
    Scene scene;
    /// What was added to the editor's pixel coordinates to make the map start at (0, 0).
    Point shift;
    /// Everything that was left out or approximated.
    std::vector<std::string> warnings;
};

/// Recognises the format by the content. An error's place is a JSON pointer, or a line of XML.
Result<Imported> import_level(std::string_view text, const Options& options);

}  // namespace bitstep::levels
