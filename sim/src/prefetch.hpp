// Hints that start to load memory which will be read soon. GCC deletes calls to a function that
// does nothing else, so all such functions must be inlined.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace bitstep {

/// A value, or as much memory that many bytes after it.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T& value, std::size_t bytes_on = 0) {
    constexpr std::size_t cache_line = 64;
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(&value) + bytes_on;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < sizeof value; at += cache_line) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past an array, as no pointer may.
        __builtin_prefetch(reinterpret_cast<const void*>(start + at));
    }
}

/// For a walk through an array that has reached `value`. The processor follows such a walk by
/// itself, but not far enough ahead, and not across pages.
template <class T>
[[gnu::always_inline]] inline void prefetch_ahead(const T& value) {
    prefetch(value, 2048);
}

/// The cache lines at these addresses, which may be null.
template <std::size_t count>
[[gnu::always_inline]] inline void prefetch_all(const std::array<const void*, count>& lines) {
#pragma GCC unroll 4
    for (const void* line : lines) __builtin_prefetch(line);
}

}  // namespace bitstep
