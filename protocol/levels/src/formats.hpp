// The reader of each format. Both put the chosen layers on the canvas, or throw a `Refusal`.
#pragma once

#include "canvas.hpp"
#include "node.hpp"

namespace bitstep::levels {

void import_tiled(const Node& header, const Options& options, Canvas& canvas);
/// Takes a project, or one level that was saved in a file of its own.
void import_ldtk(const Node& project, const Options& options, Canvas& canvas);

}  // namespace bitstep::levels
