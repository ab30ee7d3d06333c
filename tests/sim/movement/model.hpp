#pragma once

#include <vector>

#include "bitstep/world/world.hpp"

namespace bitstep::test {

/// The actors of `world` after one more step, worked out a pixel at a time with no index. It is for
/// worlds that keep far from the ends of the range.
std::vector<Actor> modelled_step(const World& world);

}  // namespace bitstep::test
