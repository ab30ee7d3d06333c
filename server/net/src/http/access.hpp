// Keeps other people's web pages from driving the server through a visitor's browser.
#pragma once

#include <string>
#include <string_view>

#include "bitstep/net/server.hpp"
#include "http/request.hpp"

namespace bitstep::net {

/// Refuses what no browser would send as an origin.
Status check_origin(std::string_view origin);

/// Refuses a foreign `Origin` and, with no token, a `Host` that is not loopback.
Status check_access(const HttpRequest& request, const ServerOptions& options);

/// The token or ticket in `Authorization`, or empty.
[[nodiscard]] std::string bearer_token(const HttpRequest& request);

}  // namespace bitstep::net
