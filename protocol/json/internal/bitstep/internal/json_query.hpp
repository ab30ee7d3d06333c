// The protocol's queries, which the server and the C interface answer alike.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "bitstep/internal/contacts.hpp"
#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_rpc.hpp"

namespace bitstep::json {

/// The cells that `query_cells` gives, and the actors whose components `query_actors` gives.
inline constexpr std::size_t query_items_max = 65'536;

/// A method's result, as JSON.
using QueryAnswer = Result<std::string, RpcError>;
using Query = std::function<QueryAnswer(const World&)>;

/// Fails if no query has that name. An error in the parameters stays in `params`, which the caller
/// must check before it runs the query.
Result<Query> read_query(std::string_view method, ObjectReader& params);

/// The result of `overlaps_2d` or `pick_ray`, which need no world, and nothing for another method.
/// The caller must check `params` before it uses the result.
std::optional<std::string> answer_geometry(std::string_view method, ObjectReader& params);

/// Reads the required selector under `key`.
internal::Selector read_selector(ObjectReader& params, std::string_view key);

}  // namespace bitstep::json
