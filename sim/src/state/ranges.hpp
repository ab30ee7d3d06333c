// Range checks for any described type. Input is checked, and values from game code are clamped.
#pragma once

#include <algorithm>
#include <string>

#include "bitstep/internal/fields.hpp"
#include "bitstep/internal/utf8.hpp"
#include "bitstep/internal/wording.hpp"
#include "bitstep/result.hpp"
#include "bitstep/world/frame.hpp"

namespace bitstep::internal {

/// Returns `status` with a field name, key or index prefixed to its error's place.
template <class Step>
Status at(const Step& step, Status status) {
    if (status) return status;
    return status.error().within(step_to(step));
}

/// The first error that `check` finds in a list, with the item's index prefixed to its place.
Status check_each(const auto& items, const auto& check) {
    std::size_t index = 0;
    for (const auto& item : items) {
        if (Status status = at(index++, check(item)); !status) return status;
    }
    return {};
}

Status check_integer(std::int64_t value, Range range);
Status check_range(Fixed value, Range range);
Status check_range(const Vec3& value, Range range);
Status check_range(Glyph glyph, Range range);

template <class T>
Status check_range(const T& value, Range range = {});

template <Described T>
Status check_fields(const T& value) {
    Status status;
    const auto check_field = [&status]<class Member>(const Field& field, const Member& member) {
        if (!status) return;
        // An optional glyph is absent when it is 0.
        if constexpr (std::is_same_v<Member, Glyph>) {
            if (member == 0 && field.presence == Presence::optional) return;
        }
        status = check_range(member, field.range);
        if (!status && field.presence != Presence::flattened) status = at(field.name, status);
    };
    Describe<T>::fields(check_field, value);
    return status;
}

template <class T>
Status check_range(const T& value, Range range) {
    const auto check = [range](const auto& part) { return check_range(part, range); };
    if constexpr (Described<T>) {
        return check_fields(value);
    } else if constexpr (is_a<T, std::optional>) {
        return value ? check(*value) : Status{};
    } else if constexpr (is_a<T, std::variant>) {
        return std::visit(check, value);
    } else if constexpr (is_a<T, std::vector> || std::is_same_v<T, Axes>) {
        return check_each(value, check);
    } else if constexpr (is_a<T, NameMap>) {
        for (const auto& entry : value) {
            if (Status status = at(entry.name.view(), check(entry.value)); !status) return status;
        }
        return {};
    } else if constexpr (Named<T>) {
        return check_integer(static_cast<std::int64_t>(value), {0, Names<T>::names.size() - 1});
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return check_integer(static_cast<std::int64_t>(value), range);
    } else {
        return {};
    }
}

template <class T>
void clamp_range(T& value, Range range = {}) {
    if constexpr (Described<T>) {
        const auto clamp = [](const Field& field, auto& part) { clamp_range(part, field.range); };
        Describe<T>::fields(clamp, value);
    } else if constexpr (is_a<T, std::optional>) {
        if (value) clamp_range(*value, range);
    } else if constexpr (is_a<T, std::variant>) {
        std::visit([range](auto& choice) { clamp_range(choice, range); }, value);
    } else if constexpr (is_a<T, std::vector>) {
        for (auto& item : value) clamp_range(item, range);
    } else if constexpr (std::is_same_v<T, Responses>) {
        for (const auto& entry : value) {
            if (entry.value > Response::block) value.set(entry.name, Response::block);
        }
    } else if constexpr (std::is_same_v<T, Vec3>) {
        clamp_range(value.x, range);
        clamp_range(value.y, range);
        clamp_range(value.z, range);
    } else if constexpr (std::is_same_v<T, Fixed>) {
        value = Fixed::from_raw(std::clamp(value.raw(), range.min, range.max));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        value = static_cast<T>(std::clamp(static_cast<std::int64_t>(value), range.min, range.max));
    }
}

template <class T>
[[nodiscard]] T clamped(T value, Range range = {}) {
    clamp_range(value, range);
    return value;
}

}  // namespace bitstep::internal
