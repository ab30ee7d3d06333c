#pragma once

#include <exception>
#include <new>
#include <string>

#include "world/world_state.hpp"

namespace bitstep {

/// Runs code that calls hooks. Where exceptions exist, one that a hook throws faults the world.
/// So does `std::bad_alloc`, but that is thrown on: it would not recur on another machine, so no
/// caller may take it for a result.
void run_hooks(WorldState& state, const auto& run) {
#ifdef __cpp_exceptions
    try {
        run();
    } catch (const std::bad_alloc&) {
        state.fail("out of memory");  // Short enough to need none.
        throw;
    } catch (const std::exception& error) {
        state.fail(std::string{"a hook threw: "} + error.what());
    } catch (...) {
        state.fail("a hook threw");
    }
#else
    run();
#endif
    state.scratch.walked.clear();
}

}  // namespace bitstep
