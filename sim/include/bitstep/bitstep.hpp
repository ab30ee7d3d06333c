// Everything that a game needs.
#pragma once

#include "bitstep/collision/camera.hpp"
#include "bitstep/math/random.hpp"
#include "bitstep/math/trig.hpp"
#include "bitstep/world/world.hpp"
