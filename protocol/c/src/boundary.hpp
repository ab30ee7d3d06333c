// What every function of the C interface does on its way in and out.
#pragma once

#include <exception>
#include <new>
#include <string>

#include "bitstep/bitstep.h"
#include "bitstep/world/world.hpp"

namespace bitstep::c {

[[nodiscard]] const Games& known_games();

/// Keeps a message for `bitstep_error`.
void remember(const char* message) noexcept;
/// Keeps text for the caller, until this thread's next.
const char* hand_over(std::string text);

/// Runs `work`, which returns a `Result`, unless one of `needed` is null. Any failure is remembered
/// and gives `failure`.
template <class T, class Work, class... Needed>
T guarded_or(T failure, Work work, const Needed*... needed) noexcept {
    if ((... || !needed)) {
        remember("an argument is null");
        return failure;
    }
#ifdef __cpp_exceptions
    try {
#endif
        const Result<T> result = work();
        if (result) return *result;
        remember(result.error().text().c_str());
#ifdef __cpp_exceptions
    } catch (const std::bad_alloc&) {
        remember("out of memory");
    } catch (const std::exception& error) {
        remember(error.what());
    } catch (...) {
        remember("an exception was thrown");
    }
#endif
    return failure;
}

/// The same, where a failure gives null, false or 0.
template <class T, class Work, class... Needed>
T guarded(Work work, const Needed*... needed) noexcept {
    return guarded_or(T{}, work, needed...);
}

inline Result<bool> succeeded(const Status& status) {
    if (!status) return status.error();
    return true;
}

// A handle is the world's own address, so that a peer's worlds need no wrappers.

inline World& world_of(BitstepWorld* handle) {
    return *reinterpret_cast<World*>(handle);
}
inline const World& world_of(const BitstepWorld* handle) {
    return *reinterpret_cast<const World*>(handle);
}
inline BitstepWorld* handle_of(World* world) {
    return reinterpret_cast<BitstepWorld*>(world);
}
inline const BitstepWorld* handle_of(const World* world) {
    return reinterpret_cast<const BitstepWorld*>(world);
}

}  // namespace bitstep::c
