#pragma once

#include <memory>

#include "bitstep/host/host.hpp"
#include "stream.hpp"

namespace bitstep::net {

/// JSON-RPC with one message a line.
std::shared_ptr<Protocol> make_line_protocol(std::shared_ptr<Stream> stream, host::Host& host);

}  // namespace bitstep::net
