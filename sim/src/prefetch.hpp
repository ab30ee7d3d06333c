// Prefetch hints. GCC deletes a call to a function that only prefetches, so every such function
// must be inlined.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace bitstep {

/// Prefetches `sizeof value` bytes, starting `offset` bytes after `value`.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T& value, std::size_t offset = 0) {
    constexpr std::size_t cache_line = 64;
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(&value) + offset;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < sizeof value; at += cache_line) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be past the end of an array.
        __builtin_prefetch(reinterpret_cast<const void*>(start + at));
    }
}

/// Prefetches ahead in an array that is being scanned at `value`. The hardware prefetcher does not
/// look far enough ahead, and stops at page boundaries.
template <class T>
[[gnu::always_inline]] inline void prefetch_ahead(const T& value) {
    prefetch(value, 2048);
}

/// Prefetches the cache lines at these addresses, which may be null.
template <std::size_t count>
[[gnu::always_inline]] inline void prefetch_all(const std::array<const void*, count>& lines) {
#pragma GCC unroll 4
    for (const void* line : lines) __builtin_prefetch(line);
}

}  // namespace bitstep
