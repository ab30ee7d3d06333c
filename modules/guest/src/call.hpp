// Calls an import with C++ objects. With libc++ on wasm32, each has the layout of its type in
// imports.h, so nothing is converted: converting would run in the interpreter.
#pragma once

#include <type_traits>

#include "bitstep/bitstep.hpp"
#include "bitstep/guest/imports.h"

namespace bitstep::guest {

template <class C, class T>
inline constexpr bool has_layout_of = sizeof(C) == sizeof(T) && alignof(C) == alignof(T);

template <class C, class T>
[[gnu::always_inline]] inline C to_c(const T& value) {
    if constexpr (std::is_pointer_v<C>) {
        static_assert(has_layout_of<std::remove_pointer_t<C>, T>);
        return reinterpret_cast<C>(&value);
    } else if constexpr (std::is_same_v<T, Fixed>) {
        return value.raw();
    } else {
        return static_cast<C>(value);
    }
}

template <class T, class C>
const T& from_c(const C* value) {
    static_assert(has_layout_of<C, T>);
    return *reinterpret_cast<const T*>(value);
}

/// Calling through the C++ result type makes the host write straight into the returned object.
template <class R = void, class C, class... Parameters>
[[gnu::always_inline]] inline R call(C (*import)(Parameters...), const auto&... arguments) {
    if constexpr (!std::is_void_v<R>) static_assert(has_layout_of<C, R>);
    return reinterpret_cast<R (*)(Parameters...)>(import)(to_c<Parameters>(arguments)...);
}

[[noreturn]] void trap(const Text& cause);

/// The game of this module.
inline const Game* the_game = nullptr;

}  // namespace bitstep::guest
