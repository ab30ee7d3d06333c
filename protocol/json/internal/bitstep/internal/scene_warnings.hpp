#pragma once

#include <string>
#include <vector>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/world/scene.hpp"

namespace bitstep::json {

/// What is valid in a scene, but likely a mistake. `scene` is what was read from `tree`. Each
/// warning starts with its place as a JSON pointer, and there are at most 20 of each sort.
[[nodiscard]] std::vector<std::string> scene_warnings(const Tree& tree, const Scene& scene);

}  // namespace bitstep::json
