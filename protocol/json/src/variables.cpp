// Reads variables with the game's declared types, or else with inferred types.
#include <nlohmann/json.hpp>
#include <utility>

#include "bitstep/internal/declarations.hpp"
#include "bitstep/internal/wording.hpp"
#include "scalars.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

template <class T>
Result<Value> value_as(const Tree& tree) {
    T typed{};
    if (const Status status = read(tree, typed); !status) return status.error();
    return Value{std::move(typed)};
}

Result<Value> choice_in(const Tree& tree, const std::vector<Text>& choices) {
    std::vector<std::string_view> names;
    names.reserve(choices.size());
    for (const Text& choice : choices) names.push_back(choice.view());
    const Result<std::size_t> index = read_name(tree, names);
    if (!index) return index.error();
    return Value{choices[*index]};
}

Result<Value> declared_item(const Tree& tree, const ValueType& type) {
    switch (type.kind) {
        case ValueKind::boolean:
            return value_as<bool>(tree);
        case ValueKind::integer:
            return value_as<std::int64_t>(tree);
        case ValueKind::fixed:
            return value_as<Fixed>(tree);
        case ValueKind::vector:
            return value_as<Vec3>(tree);
        case ValueKind::quaternion:
            return value_as<Quat>(tree);
        case ValueKind::actor:
            return value_as<ActorId>(tree);
        case ValueKind::enumeration:
            return choice_in(tree, type.choices);
        case ValueKind::text:
            break;
    }
    return value_as<Text>(tree);
}

template <class ReadItem>
Result<Value> list_in(const Tree& tree, ReadItem read_item) {
    if (!tree.is_array()) return expected("a list", tree);
    Value::List list;
    list.reserve(tree.size());
    for (const Tree& item : tree) {
        Result<Value> value = read_item(item);
        if (!value) return value.error().within(internal::step_to(list.size()));
        list.push_back(std::move(*value));
    }
    return Value{std::move(list)};
}

Result<Value> declared_value(const Tree& tree, const ValueType& type) {
    if (tree.is_null()) return Value{};
    if (!type.is_list) return declared_item(tree, type);
    return list_in(tree, [&type](const Tree& item) { return declared_item(item, type); });
}

Result<Value> inferred_item(const Tree& tree) {
    if (tree.is_boolean()) return value_as<bool>(tree);
    if (tree.is_string()) return value_as<Text>(tree);
    if (tree.is_number_integer()) return value_as<std::int64_t>(tree);
    if (tree.is_number()) return value_as<Fixed>(tree);
    if (member(tree, "degrees") != nullptr) return value_as<Quat>(tree);
    if (!tree.is_array()) return expected("a boolean, a number, a string or a list", tree);
    if (const std::optional<Quat> rotation = unit_quaternion_in(tree)) return Value{*rotation};
    return value_as<Vec3>(tree);
}

Result<Value> inferred_value(const Tree& tree) {
    if (tree.is_null()) return Value{};
    Result<Value> item = inferred_item(tree);
    return item || !tree.is_array() ? item : list_in(tree, inferred_item);
}

Error undeclared(const std::vector<Declaration>& declared) {
    if (declared.empty()) return {"unknown name; the game declares none here"};
    std::vector<std::string_view> names;
    names.reserve(declared.size());
    for (const Declaration& declaration : declared) names.push_back(declaration.name.view());
    return {"unknown name; expected " + one_of(names)};
}

Result<Value> variable_in(const Tree& tree, std::string_view name, const ReadOptions& options) {
    if (options.declared == nullptr) return inferred_value(tree);
    const Declaration* declaration = internal::find_declaration(*options.declared, name);
    if (declaration != nullptr) return declared_value(tree, declaration->type);
    return options.lenient ? inferred_value(tree) : undeclared(*options.declared);
}

}  // namespace

Status read_scalar(const Tree& tree, Values& out, const ReadOptions& options) {
    if (!tree.is_object()) return expected("an object", tree);
    for (const auto& [name, item] : tree.get_ref<const Tree::object_t&>()) {
        Result<Value> value = variable_in(item, name, options);
        if (!value) return value.error().within(pointer_to(name));
        out.set(name, std::move(*value));
    }
    return {};
}

Status read_scalar(const Tree& tree, Value& out, const ReadOptions& /*options*/) {
    Result<Value> value = inferred_value(tree);
    if (!value) return value.error();
    out = std::move(*value);
    return {};
}

}  // namespace bitstep::json
