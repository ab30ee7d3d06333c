#pragma once

#include <memory>

#include "bitstep/host/host.hpp"
#include "bitstep/net/server.hpp"
#include "stream.hpp"

namespace bitstep::net {

/// What the connections of the HTTP port share.
struct Site {
    host::Host& host;
    const ServerOptions& options;
};

std::shared_ptr<Protocol> make_http_protocol(std::shared_ptr<Stream> stream, const Site& site);

}  // namespace bitstep::net
