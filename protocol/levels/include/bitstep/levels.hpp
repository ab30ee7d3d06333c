// Tiled JSON and LDtk levels as scenes. docs/levels.md says what becomes of each feature.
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
    /// Each names a layer or a group, such as `Ground` or `Cave/Rocks`. It may end in a colon and
    /// the only values to take from it, such as `Collisions:1,stone`.
    std::vector<std::string> solid;
    std::vector<std::string> one_way;
    /// An LDtk level, by identifier, by iid or by number from 0. The first is the default.
    std::optional<std::string> level;
    /// Reads a tileset, a template or a level that is kept in a file of its own, by its path from
    /// the main file's folder. May be empty.
    std::function<Result<std::string>(const std::string& path)> read_file;
};

struct Imported {
    /// A tile map, its `solids`, and an actor for each box that is not a cell.
    Scene scene;
    /// What was added to the editor's pixel coordinates to make the map start at (0, 0).
    Point shift;
    /// Everything that was left out or changed on the way.
    std::vector<std::string> warnings;
};

/// Tells the two formats apart by their content. An error names its place as a JSON pointer.
Result<Imported> import_level(std::string_view text, const Options& options);

}  // namespace bitstep::levels
