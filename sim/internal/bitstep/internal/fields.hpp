// Reflection for state: each struct's fields are described once. The binary encoding, hashes, JSON,
// range checks, patches and diffs all iterate over these descriptions, so none can miss a field.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "bitstep/math/fixed.hpp"
#include "bitstep/name_map.hpp"

namespace bitstep::internal {

/// Inclusive bounds on an integer, or on the raw value of a fixed number or of each coordinate.
struct Range {
    std::int64_t min = INT64_MIN;
    std::int64_t max = INT64_MAX;
};

constexpr Range between(Fixed min, Fixed max) {
    return {min.raw(), max.raw()};
}
constexpr Range around_zero(Fixed bound) {
    return between(-bound, bound);
}

/// How a field appears in JSON. The binary encoding always leaves out a field at its default.
enum class Presence : std::uint8_t {
    /// May be left out of input, and is left out of output at its default.
    optional,
    /// May be left out of input, but is always written.
    always,
    /// Must be in input, and is always written.
    required,
    /// A described struct whose fields appear directly in the enclosing JSON object.
    flattened,
};

struct Field {
    /// The field's number in the binary encoding. Tags increase within a struct, and a released tag
    /// never changes.
    std::uint32_t tag = 0;
    std::string_view name;
    Presence presence = Presence::optional;
    Range range{};
    /// A message for people. The report hash covers only whether it is empty, so it can be
    /// reworded.
    bool is_wording = false;
};

/// Specialised for each described struct T, with:
///
///     static void fields(auto&& visit, auto&... object);
///
/// which calls `visit(Field, object.member...)` for each field in the order of its tag. Passing
/// two objects walks them side by side, and a component's description also serves its patch. In a
/// patch every field is a `std::optional`, and is present exactly when it has a value. An
/// alternative of a variant also has a `name`.
template <class T>
struct Describe;

/// Specialised for each enum that JSON spells by name, with `names` in the order of its values.
template <class E>
struct Names;

/// Specialised for each variant of described structs, with the JSON `key` that names the choice.
template <class V>
struct Choice;

template <class T>
concept Described = requires { sizeof(Describe<T>); };

template <class E>
concept Named = requires { Names<E>::names; };

template <Named E>
constexpr std::string_view name_of(E value) {
    return Names<E>::names[static_cast<std::size_t>(value)];
}

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

/// The object that a field is compared with to see whether it is at its default.
template <class T>
const T& defaults() {
    static const T value{};
    return value;
}

}  // namespace bitstep::internal
