#pragma once

#include <map>
#include <optional>
#include <string>

#include "json_value.hpp"

namespace bitstep::levels {

/// Custom properties as text, by name. A member of a class property is named like `physics.solid`.
using Properties = std::map<std::string, std::string>;

/// Adds the `properties` of a tile or an object, and overwrites any that have the same name.
void read_properties(const std::optional<JsonValue>& list, Properties& properties);

/// The class of a tile or an object, or empty.
[[nodiscard]] std::string class_of(const JsonValue& owner);

}  // namespace bitstep::levels
