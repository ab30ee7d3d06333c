#include "race.hpp"

BITSTEP_GAME(bitstep::test::Race)
