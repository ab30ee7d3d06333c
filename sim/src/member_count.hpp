#pragma once

#include <cstddef>

namespace bitstep {

namespace detail {

/// Converts to the type of any member.
struct AnyMember {
    template <class T>
    operator T() const;
};

template <class T, class... Members>
consteval std::size_t count_members() {
    if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
        return count_members<T, Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
}

}  // namespace detail

/// The number of members of an aggregate, where a base class counts as one. Code that handles a
/// struct field by field asserts this number, so that a new field is a compile error there.
template <class T>
inline constexpr std::size_t member_count = detail::count_members<T>();

}  // namespace bitstep
