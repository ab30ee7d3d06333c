#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "json_value.hpp"

namespace bitstep::levels {

/// Decodes the `data` of a layer or of a chunk into exactly `count` global ids, with their flags.
[[nodiscard]] std::vector<std::uint32_t> read_tile_data(const JsonValue& layer,
                                                        const JsonValue& data, std::size_t count);

}  // namespace bitstep::levels
