#include "bitstep/result.hpp"

// The platform's own assertion handler prints the message, so the simulation needs no I/O.
#undef NDEBUG
#include <cassert>

namespace bitstep {

void detail::assertion_failed(const char* condition, const char* file, int line) {
    __assert_fail(condition, file, line, "bitstep");
}

}  // namespace bitstep
