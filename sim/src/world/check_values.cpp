#include <algorithm>

#include "bitstep/internal/declarations.hpp"
#include "state/ranges.hpp"
#include "world/check.hpp"

namespace bitstep {
namespace {

using internal::at;
using internal::joined_names;

template <class T>
Status expect_type(const Value& value, const char* description) {
    if (value.get_if<T>() != nullptr) return {};
    return Error{std::string{"expected "} + description};
}

Status expect_choice(const Value& value, const std::vector<Text>& choices) {
    const Text* const name = value.get_if<Text>();
    if (name != nullptr && std::ranges::find(choices, *name) != choices.end()) return {};
    return Error{"expected one of " + joined_names(choices, std::identity{})};
}

Status check_item(const Value& value, const ValueType& type) {
    switch (type.kind) {
        case ValueKind::boolean:
            return expect_type<bool>(value, "true or false");
        case ValueKind::integer:
            return expect_type<std::int64_t>(value, "an integer");
        case ValueKind::fixed:
            return expect_type<Fixed>(value, "a fixed-point number");
        case ValueKind::vector:
            return expect_type<Vec3>(value, "a vector");
        case ValueKind::quaternion:
            return expect_type<Quat>(value, "a quaternion");
        case ValueKind::actor:
            return expect_type<ActorId>(value, "an actor id");
        case ValueKind::enumeration:
            return expect_choice(value, type.choices);
        case ValueKind::text:
            break;
    }
    return expect_type<Text>(value, "text");
}

Error undeclared(std::span<const Declaration> declared) {
    return {"unknown name; the game declares " + joined_names(declared, &Declaration::name)};
}

}  // namespace

Status check_value(const Value& value, const ValueType& type) {
    if (!type.is_list) return check_item(value, type);
    const auto* const list = value.get_if<Value::List>();
    if (list == nullptr) return Error{"expected a list"};
    return internal::check_each(*list, [&](const Value& item) { return check_item(item, type); });
}

Status check_values(const Values& values, std::span<const Declaration> declared,
                    Unsetting unsetting) {
    for (const auto& [name, value] : values) {
        const Declaration* const declaration = internal::find_declaration(declared, name.view());
        if (declaration == nullptr) return at(name.view(), undeclared(declared));
        if (value.empty() && unsetting == Unsetting::allowed) continue;
        if (Status fits = at(name.view(), check_value(value, declaration->type)); !fits) {
            return fits;
        }
    }
    return {};
}

Status check_storable(const Value& value) {
    const auto* const list = value.get_if<Value::List>();
    if (list == nullptr) return {};
    return internal::check_each(*list, [](const Value& item) -> Status {
        if (!item.empty() && item.get_if<Value::List>() == nullptr) return {};
        return Error{"a list can hold neither a list nor an empty value"};
    });
}

Status check_storable(const Values& values) {
    for (const auto& [name, value] : values) {
        if (Status storable = at(name.view(), check_storable(value)); !storable) return storable;
    }
    return {};
}

}  // namespace bitstep
