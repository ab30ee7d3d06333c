#include "load.hpp"

namespace bitstep::modules {
namespace {

std::span<const std::uint8_t> paid_bytes(Guest& guest, std::uint32_t address, std::uint32_t size) {
    if (size == 0) return {};
    const auto bytes = guest.instance.read(address, size);
    if (!guest.check(bytes.has_value()) || !guest.charge(size)) return {};
    return *bytes;
}

template <class T>
Value decoded(Guest& guest, const std::uint8_t* from) {
    T typed{};
    decode(guest, from, typed);
    return typed;
}

constexpr std::uint8_t list_value_type = 8;

// The cases are the indices of `Value::Content`.
Value decode_item(Guest& guest, const std::uint8_t* from) {
    switch (from[value_type_offset]) {
        case 1:
            return decoded<bool>(guest, from);
        case 2:
            return decoded<std::int64_t>(guest, from);
        case 3:
            return decoded<Fixed>(guest, from);
        case 4:
            return decoded<Vec3>(guest, from);
        case 5:
            return decoded<Quat>(guest, from);
        case 6:
            return decoded<ActorId>(guest, from);
        case 7:
            return decoded<Text>(guest, from);
        case 0:
        case list_value_type:
            guest.trap("a list can hold neither a list nor an empty value");
            return {};
        default:
            guest.trap("a value's type is out of range");
            return {};
    }
}

Value decode_items(Guest& guest, const std::uint8_t* from) {
    constexpr std::uint32_t size = layout_of<Value>.size;
    const std::span<const std::uint8_t> bytes = list_bytes(guest, from, size);
    Value::List items;
    items.reserve(bytes.size() / size);
    for (std::size_t at = 0; at < bytes.size() && !guest.has_trapped(); at += size) {
        items.push_back(decode_item(guest, &bytes[at]));
    }
    return items;
}

Value decode_value(Guest& guest, const std::uint8_t* from) {
    const std::uint8_t type = from[value_type_offset];
    if (type == 0) return {};
    return type == list_value_type ? decode_items(guest, from) : decode_item(guest, from);
}

}  // namespace

std::span<const std::uint8_t> list_bytes(Guest& guest, const std::uint8_t* list,
                                         std::uint32_t item_size) {
    const auto begin = get_little<std::uint32_t>(list);
    const auto end = get_little<std::uint32_t>(list + 4);
    if (begin <= end && (end - begin) % item_size == 0)
        return paid_bytes(guest, begin, end - begin);
    guest.trap("a list does not end after a whole number of items");
    return {};
}

void decode(Guest& guest, const std::uint8_t* from, Text& text) {
    std::span<const std::uint8_t> bytes;
    if (from[inline_text_max] <= inline_text_max) {
        bytes = {from, from[inline_text_max]};
    } else {
        bytes =
            paid_bytes(guest, get_little<std::uint32_t>(from), get_little<std::uint32_t>(from + 4));
    }
    text = std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void decode(Guest& /*guest*/, const std::uint8_t* from, Quat& rotation) {
    const auto part = [from](std::size_t i) { return get_little<std::int32_t>(from + 4 * i); };
    rotation = Quat::from_raw(part(0), part(1), part(2), part(3)).value_or(Quat{});
}

void decode(Guest& guest, const std::uint8_t* from, Value& value) {
    value = decode_value(guest, from);
}

template <>
Value load<Value>(Guest& guest, std::uint32_t address) {
    const auto bytes = guest.instance.read(address, layout_of<Value>.size);
    return guest.check(bytes.has_value()) ? decode_value(guest, bytes->data()) : Value{};
}

}  // namespace bitstep::modules
