#include "walkers.hpp"

BITSTEP_GAME(bitstep::bench::Walkers)
