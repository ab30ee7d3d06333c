#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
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

/// Builds the text of one JSON object, such as a request's parameters or its result. Calls chain.
class ObjectBuilder {
public:
    template <class T>
    ObjectBuilder& field(std::string_view name, const T& value) {
        next_field().field(name, value);
        return *this;
    }
    /// Omits the key if there is no value.
    template <class T>
    ObjectBuilder& field(std::string_view name, const std::optional<T>& value) {
        return value ? field(name, *value) : *this;
    }
    ObjectBuilder& unless_empty(std::string_view name, std::string_view text) {
        return text.empty() ? *this : field(name, text);
    }
    ObjectBuilder& tick_and_hash(Tick tick, std::uint64_t hash) {
        return field("tick", tick).field("hash", Hash{hash});
    }
    /// `json` is already encoded, on one line.
    ObjectBuilder& raw(std::string_view name, std::string_view json) {
        next_field().key(name).raw(json);
        return *this;
    }
    /// An array of the JSON texts that `encode` returns for the items.
    template <class Items, class Encode>
    ObjectBuilder& list(std::string_view name, const Items& items, Encode encode) {
        Writer writer = next_field();
        writer.key(name).begin_array();
        for (const auto& item : items) writer.raw(encode(item));
        writer.end_array();
        return *this;
    }
    /// Adds each field of a struct that `Writer::flattened` accepts.
    template <class T>
    ObjectBuilder& flattened(const T& item) {
        std::string text;
        Writer{text}.flattened(item);
        if (!text.empty()) next_field().raw(text);
        return *this;
    }

    [[nodiscard]] std::string text() const { return '{' + fields_ + '}'; }

private:
    Writer next_field() { return Writer{fields_.empty() ? fields_ : fields_ += ','}; }

    std::string fields_;
};

}  // namespace bitstep::json
