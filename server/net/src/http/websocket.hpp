#pragma once

#include <memory>

#include "bitstep/host/host.hpp"
#include "http/response.hpp"
#include "stream.hpp"

namespace bitstep::net {

/// The answer to an opening handshake. Its status is 101 if the connection is now a WebSocket.
HttpResponse answer_handshake(const HttpRequest& request);

/// JSON-RPC with one message a text message, after the handshake.
std::shared_ptr<Protocol> make_websocket_protocol(std::shared_ptr<Stream> stream, host::Host& host,
                                                  std::string token);

}  // namespace bitstep::net
