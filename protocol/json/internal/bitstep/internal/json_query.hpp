// The protocol's `query_*` methods, which the server and the C interface answer alike.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "bitstep/internal/json_reader.hpp"

namespace bitstep::json {

/// Gives the method's result, as JSON.
using Query = std::function<std::string(const World&)>;

/// Fails if no query has that name. An error in the parameters stays in `params`, which the caller
/// must check before it runs the query.
Result<Query> read_query(std::string_view method, ObjectReader& params);

}  // namespace bitstep::json
