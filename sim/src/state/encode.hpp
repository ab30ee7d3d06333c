// The canonical encoding of anything that is described. docs/snapshot-format.md spells it out.
#pragma once

#include "bitstep/internal/bytes.hpp"
#include "bitstep/internal/fields.hpp"
#include "bitstep/world/frame.hpp"

namespace bitstep::internal {

template <class T>
void encode(ByteWriter& out, const T& value);
void encode(ByteWriter& out, const Value& value);

inline void encode(ByteWriter& /*out*/, std::monostate /*nothing*/) {}

inline void encode(ByteWriter& out, Fixed value) {
    out.zigzag(value.raw());
}

inline void encode(ByteWriter& out, const Vec3& value) {
    out.zigzag(value.x.raw());
    out.zigzag(value.y.raw());
    out.zigzag(value.z.raw());
}

inline void encode(ByteWriter& out, const Quat& value) {
    for (const std::int32_t component : value.raw()) out.zigzag(component);
}

inline void encode(ByteWriter& out, const Text& value) {
    out.text(value.view());
}

inline void encode(ByteWriter& out, const Axes& axes) {
    std::size_t count = axes.size();
    while (count > 0 && axes[count - 1] == 0) --count;
    out.varint(count);
    for (std::size_t i = 0; i < count; ++i) encode(out, axes[i]);
}

/// Visits a field beside its default, and writes it if the two differ.
struct FieldEncoder {
    ByteWriter& out;

    template <class T>
    void operator()(const Field& field, const T& value, const T& usual) const {
        if (value == usual) return;
        out.u8(static_cast<std::uint8_t>(field.tag));
        encode(out, value);
    }
};

inline constexpr std::uint8_t end_of_fields = 0;

template <class T>
void encode(ByteWriter& out, const T& value) {
    if constexpr (Described<T>) {
        Describe<T>::fields(FieldEncoder{out}, value, defaults<T>());
        out.u8(end_of_fields);
    } else if constexpr (is_a<T, std::optional>) {
        encode(out, *value);  // An empty one is at its default, so it never gets here.
    } else if constexpr (is_a<T, std::variant>) {
        out.varint(value.index());
        std::visit([&out](const auto& choice) { encode(out, choice); }, value);
    } else if constexpr (is_a<T, std::vector>) {
        out.varint(value.size());
        for (const auto& item : value) encode(out, item);
    } else if constexpr (is_a<T, NameMap>) {
        out.varint(value.size());
        for (const auto& entry : value) {
            encode(out, entry.name);
            encode(out, entry.value);
        }
    } else if constexpr (std::is_signed_v<T>) {
        out.zigzag(value);
    } else {
        out.varint(static_cast<std::uint64_t>(value));
    }
}

inline void encode(ByteWriter& out, const Value& value) {
    encode(out, value.content());
}

}  // namespace bitstep::internal
