#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "node.hpp"

namespace bitstep::levels {

/// The `count` tile ids, flags included, in the `data` of a layer or of one of its chunks.
[[nodiscard]] std::vector<std::uint32_t> read_tile_data(const Node& layer, const Node& data,
                                                        std::size_t count);

}  // namespace bitstep::levels
