// The parameters of requests that both the client and the peer send.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "bitstep/internal/json_writer.hpp"

namespace bitstep::internal {

json::ObjectBuilder in_world(std::string_view world);
json::ObjectBuilder input_params(std::string_view world, const Input& input,
                                 std::optional<Tick> tick);
json::ObjectBuilder hash_params(std::string_view world, Tick tick, std::uint64_t hash);

}  // namespace bitstep::internal
