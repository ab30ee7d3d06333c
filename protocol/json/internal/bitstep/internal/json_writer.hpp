#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

#include "bitstep/internal/json_types.hpp"

namespace bitstep::json {

/// Appends JSON to a string, and places the commas. Calls chain:
///
///     Writer{out}.begin_object().field("tick", tick).field("hash", Hash{hash}).end_object();
class Writer {
public:
    explicit Writer(std::string& out) : out_(&out), start_(out.size()) {}

    Writer& begin_object() { return raw("{"); }
    Writer& end_object() { return close('}'); }
    Writer& begin_array() { return raw("["); }
    Writer& end_array() { return close(']'); }
    Writer& key(std::string_view name) { return text(name).close(':'); }
    Writer& null() { return raw("null"); }
    /// A value that is JSON already.
    Writer& raw(std::string_view json);

    /// Takes booleans, integers, strings, the types listed at the end of src/write.cpp (`Text`,
    /// `Fixed`, `Hash`, `Value`, and the structs of scenes, frames, reports and queries), and
    /// ranges of any of these. A number that a double cannot carry becomes a string.
    template <class T>
    Writer& value(const T& item) {
        if constexpr (std::same_as<T, bool>) {
            return raw(item ? "true" : "false");
        } else if constexpr (std::signed_integral<T>) {
            return integer(std::int64_t{item});
        } else if constexpr (std::unsigned_integral<T>) {
            return integer(std::uint64_t{item});
        } else if constexpr (std::convertible_to<const T&, std::string_view>) {
            return text(item);
        } else if constexpr (std::ranges::range<T> && !internal::is_a<T, NameMap>) {
            begin_array();
            for (const auto& each : item) value(each);
            return end_array();
        } else {
            return typed(item);
        }
    }

    template <class T>
    Writer& field(std::string_view name, const T& item) {
        return key(name).value(item);
    }

    /// Writes a struct's fields directly into the open object: a `QueryFilter`, `Ray`,
    /// `PlacedShape` or `Input`.
    template <class T>
    Writer& flattened(const T& item);

    /// Writes `actors`, the state of each of the world's actors, into the open object.
    Writer& actors_of(const World& world);

private:
    template <class T>
    Writer& typed(const T& item);
    void separate();
    Writer& integer(std::int64_t number);
    Writer& integer(std::uint64_t number);
    /// Replaces what is not UTF-8.
    Writer& text(std::string_view text);
    Writer& close(char mark) {
        out_->push_back(mark);
        return *this;
    }

    std::string* out_;
    std::size_t start_;
};

}  // namespace bitstep::json
