// Reads values out of a module's memory. Bad bytes trap, and leave some valid value behind. Each
// byte that a pointer leads to costs one unit of fuel, which is charged before anything is
// allocated for it.
#pragma once

#include "guest.hpp"
#include "layout.hpp"
#include "little_endian.hpp"

namespace bitstep::modules {

template <class T>
void decode(Guest& guest, const std::uint8_t* from, T& value);
void decode(Guest& guest, const std::uint8_t* from, Text& text);
void decode(Guest& guest, const std::uint8_t* from, Quat& rotation);
void decode(Guest& guest, const std::uint8_t* from, Value& value);

/// The bytes of a list's items, or none after a trap.
std::span<const std::uint8_t> list_bytes(Guest& guest, const std::uint8_t* list,
                                         std::uint32_t item_size);

template <class E>
E checked_enum(Guest& guest, std::uint32_t number) {
    if (number <= static_cast<std::uint32_t>(last_of<E>)) return static_cast<E>(number);
    guest.trap("an enum is out of range");
    return {};
}

template <class T, auto... Members>
void decode_struct(Guest& guest, const std::uint8_t* from, T& value,
                   Fields<Members...> /*fields*/) {
    std::uint32_t offset = 0;
    ((offset = aligned(offset, layout_of<MemberType<Members>>.alignment),
      decode(guest, from + offset, value.*Members), offset += layout_of<MemberType<Members>>.size),
     ...);
}

template <class... Choices>
void decode_variant(Guest& guest, const std::uint8_t* from, std::variant<Choices...>& value) {
    const std::uint8_t wanted = from[union_layout<std::variant<Choices...>>.size];
    if (wanted >= sizeof...(Choices)) return guest.trap("a union's type is out of range");
    std::uint8_t index = 0;
    ((index++ == wanted ? decode(guest, from, value.template emplace<Choices>()) : void()), ...);
}

template <class Item>
void decode_list(Guest& guest, const std::uint8_t* from, std::vector<Item>& items) {
    constexpr std::uint32_t size = layout_of<Item>.size;
    const std::span<const std::uint8_t> bytes = list_bytes(guest, from, size);
    items.resize(bytes.size() / size);
    for (std::size_t i = 0; i < items.size() && !guest.has_trapped(); ++i) {
        decode(guest, &bytes[i * size], items[i]);
    }
}

template <class T>
void decode_map(Guest& guest, const std::uint8_t* from, NameMap<T>& map) {
    using Entry = typename NameMap<T>::Entry;
    const std::span<const std::uint8_t> bytes = list_bytes(guest, from, layout_of<Entry>.size);
    for (std::size_t at = 0; at < bytes.size() && !guest.has_trapped();
         at += layout_of<Entry>.size) {
        Entry entry{};
        decode(guest, &bytes[at], entry);
        // Inserting in any other order would take quadratic time.
        if (!map.empty() && entry.name <= std::prev(map.end())->name) {
            return guest.trap("the names in a map do not ascend");
        }
        map.set(std::move(entry.name), std::move(entry.value));
    }
}

template <class T>
void decode(Guest& guest, const std::uint8_t* from, T& value) {
    if constexpr (Struct<T>) {
        decode_struct(guest, from, value, fields_of<T>);
    } else if constexpr (is_a<T, std::optional>) {
        if (from[layout_of<typename T::value_type>.size] != 0) decode(guest, from, value.emplace());
    } else if constexpr (is_a<T, std::variant>) {
        decode_variant(guest, from, value);
    } else if constexpr (is_a<T, std::vector>) {
        decode_list(guest, from, value);
    } else if constexpr (is_a<T, NameMap>) {
        decode_map(guest, from, value);
    } else if constexpr (std::is_same_v<T, Axes>) {
        for (std::size_t i = 0; i < value.size(); ++i) value[i] = get_little<Fixed>(from + 8 * i);
    } else if constexpr (std::is_enum_v<T>) {
        value = checked_enum<T>(guest, get_little<std::underlying_type_t<T>>(from));
    } else if constexpr (std::is_same_v<T, bool>) {
        value = *from != 0;
    } else if constexpr (!std::is_empty_v<T>) {
        value = get_little<T>(from);
    }
}

template <class T>
T load(Guest& guest, std::uint32_t address) {
    T value{};
    const auto bytes = guest.instance.read(address, layout_of<T>.size);
    if (guest.check(bytes.has_value())) decode(guest, bytes->data(), value);
    return value;
}

/// Builds the value in place, because assigning one is slow and every write of a variable has one.
template <>
Value load<Value>(Guest& guest, std::uint32_t address);

}  // namespace bitstep::modules
