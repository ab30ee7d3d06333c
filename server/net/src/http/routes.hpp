#pragma once

#include "http/http.hpp"
#include "http/response.hpp"

namespace bitstep::net {

/// Whether it is a POST to /rpc, which the host answers.
[[nodiscard]] bool is_call(const HttpRequest& request);

/// The answer to any other request.
HttpResponse route(const HttpRequest& request, const Site& site);

}  // namespace bitstep::net
