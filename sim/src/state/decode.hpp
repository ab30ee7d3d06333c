// The inverse of encode.hpp. It accepts canonical bytes only, and fails the reader on any others.
// Whether the values are in range is for check.hpp.
#pragma once

#include <utility>

#include "state/encode.hpp"

namespace bitstep::internal {

template <class T>
void decode(ByteReader& in, T& value);

inline void decode(ByteReader& /*in*/, std::monostate& /*nothing*/) {}
void decode(ByteReader& in, Fixed& value);
void decode(ByteReader& in, Vec3& value);
void decode(ByteReader& in, Quat& value);
void decode(ByteReader& in, Text& value);
void decode(ByteReader& in, Axes& axes);
void decode(ByteReader& in, Value& value);

// Every item takes a byte, so a count beyond the bytes that are left is a lie. A patch is hundreds
// of times larger in memory than in bytes, so lists of them have a bound of their own.
template <class Item>
std::uint64_t decode_count(ByteReader& in) {
    const std::uint64_t count = in.varint();
    if (count > in.remaining() || (std::is_same_v<Item, Command> && count > commands_max) ||
        (std::is_same_v<Item, ActorPatch> && count > templates_max)) {
        in.fail();
    }
    return count;
}

template <class T>
void decode_fields(ByteReader& in, T& value) {
    std::uint8_t tag = in.u8();
    const auto decode_field = [&](const Field& field, auto& member, const auto& usual) {
        if (tag != field.tag) return;
        decode(in, member);
        if (member == usual) in.fail();
        tag = in.u8();
    };
    Describe<T>::fields(decode_field, value, defaults<T>());
    if (tag != end_of_fields) in.fail();
}

template <class... Choices>
void decode_choice(ByteReader& in, std::variant<Choices...>& value) {
    const std::uint64_t wanted = in.varint();
    if (wanted >= sizeof...(Choices)) in.fail();
    std::uint64_t index = 0;
    ((index++ == wanted ? decode(in, value.template emplace<Choices>()) : void()), ...);
}

template <class T>
void decode_entries(ByteReader& in, NameMap<T>& map) {
    for (std::uint64_t left = decode_count<T>(in); left > 0 && !in.failed(); --left) {
        Text name = in.text();
        if (!map.empty() && name <= std::prev(map.end())->name) return in.fail();
        T item{};
        decode(in, item);
        map.set(std::move(name), std::move(item));
    }
}

template <class T>
void decode(ByteReader& in, T& value) {
    if constexpr (Described<T>) {
        decode_fields(in, value);
    } else if constexpr (is_a<T, std::optional>) {
        decode(in, value.emplace());
    } else if constexpr (is_a<T, std::variant>) {
        decode_choice(in, value);
    } else if constexpr (is_a<T, std::vector>) {
        std::uint64_t left = decode_count<typename T::value_type>(in);
        for (; left > 0 && !in.failed(); --left) decode(in, value.emplace_back());
    } else if constexpr (is_a<T, NameMap>) {
        decode_entries(in, value);
    } else if constexpr (std::is_signed_v<T>) {
        const std::int64_t wide = in.zigzag();
        value = static_cast<T>(wide);
        if (value != wide) in.fail();
    } else {
        const std::uint64_t wide = in.varint();
        value = static_cast<T>(wide);
        if (static_cast<std::uint64_t>(value) != wide) in.fail();
    }
}

}  // namespace bitstep::internal
