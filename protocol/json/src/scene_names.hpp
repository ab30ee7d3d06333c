#pragma once

#include "bitstep/result.hpp"
#include "bitstep/world/scene.hpp"

namespace bitstep::json {

/// Refuses two kinds, or two channels, that differ only in letter case or white space.
Status check_spellings(const Scene& scene);

}  // namespace bitstep::json
