#include "store.hpp"

#include "bitstep/internal/list_items.hpp"

namespace bitstep::modules {

std::uint32_t allocate_list(Guest& guest, std::uint8_t* to, std::uint64_t bytes) {
    if (bytes == 0 || !guest.charge(bytes)) return 0;
    const std::uint32_t begin = guest.allocate(bytes);
    const auto end = static_cast<std::uint32_t>(begin + bytes);
    put_little(to, begin);
    put_little(to + 4, end);
    put_little(to + 8, end);
    return begin;
}

void encode(Guest& guest, std::uint8_t* to, const Text& text) {
    const std::string_view view = text.view();
    if (view.size() <= inline_text_max) {
        std::ranges::copy(view, to);
        to[inline_text_max] = static_cast<std::uint8_t>(view.size());
        return;
    }
    if (!guest.charge(view.size())) return;
    const std::uint32_t address = guest.allocate(view.size());
    const auto bytes = guest.instance.write(address, view.size());
    if (!guest.check(bytes.has_value())) return;
    std::memcpy(bytes->data(), view.data(), view.size());
    put_little(to, address);
    put_little(to + 4, static_cast<std::uint32_t>(view.size()));
    to[inline_text_max] = inline_text_max + 1;
}

void encode(Guest& guest, std::uint8_t* to, const Value& value) {
    static_assert(std::variant_size_v<Value::Content> == 9, "a new type needs a new namespace");
    static_assert(union_layout<Value::Content>.size == value_type_offset);
    if (!value.is_list()) return encode(guest, to, value.content());
    encode_list(guest, to, internal::items_of(value));
    to[value_type_offset] = std::variant_size_v<Value::Content> - 1;
}

}  // namespace bitstep::modules
