#pragma once

#include <string>
#include <string_view>

#include "json_value.hpp"

namespace bitstep::levels {

/// Converts an XML map, tileset or template to the layout of Tiled's JSON format, so that one
/// importer reads both formats. Elements that have no effect on collision are dropped.
Result<JsonValue> parse_tmx(std::string_view text, const std::string& file);

}  // namespace bitstep::levels
