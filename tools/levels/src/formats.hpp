// The importer of each format. Each adds the selected layers to the builder, or throws ImportError.
#pragma once

#include "json_value.hpp"
#include "scene_builder.hpp"

namespace bitstep::levels {

void import_tiled(const JsonValue& root, const Options& options, SceneBuilder& builder);
/// Takes a project, or one level that was saved in a separate file.
void import_ldtk(const JsonValue& project, const Options& options, SceneBuilder& builder);

}  // namespace bitstep::levels
