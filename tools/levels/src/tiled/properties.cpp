#include "tiled/properties.hpp"

#include <fmt/format.h>

#include "selection.hpp"

namespace bitstep::levels {

namespace {

// XML has only text, which is spelled here as JSON's booleans and numbers are.
std::string normalized(const std::string& text, const std::string& type) {
    const std::optional<double> number = parse_number(text);
    if (number && type == "bool") return *number != 0 ? "true" : "false";
    if (number && type == "float") return fmt::format("{}", *number);
    return text;
}

void add_properties(const JsonValue& list, const std::string& prefix, Properties& properties) {
    if (prefix.size() > path_bytes_max)
        list.fail(fmt::format("the property's path is longer than {} bytes", path_bytes_max));
    const auto add = [&](const std::string& name, const JsonValue& value, const std::string& type) {
        if (const std::optional<std::string> text = value.scalar_text()) {
            properties[prefix + name] = normalized(*text, type);
        } else if (value.is_object()) {
            add_properties(value, prefix + name + '.', properties);
        }
    };
    // JSON uses an object for a class's members, and before Tiled 1.2 for all properties.
    if (list.is_object()) {
        for (const auto& [name, value] : list.members()) add(name, value, "");
        return;
    }
    for (const JsonValue& property : list.items()) {
        const std::string name = property.text_or("name", "");
        const std::string type = property.text_or("type", "");
        if (const std::optional<JsonValue> members = property.find("properties")) {
            add_properties(*members, prefix + name + '.', properties);
        } else if (const std::optional<JsonValue> value = property.find("value")) {
            add(name, *value, type);
        }
    }
}

}  // namespace

void read_properties(const std::optional<JsonValue>& list, Properties& properties) {
    if (list) add_properties(*list, "", properties);
}

std::string class_of(const JsonValue& owner) {
    // Tiled 1.9 saves it as "class", and all other versions as "type".
    const std::string name = owner.text_or("class", "");
    return name.empty() ? owner.text_or("type", "") : name;
}

}  // namespace bitstep::levels
