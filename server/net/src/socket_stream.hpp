#pragma once

#include <asio/ip/tcp.hpp>
#include <memory>

#include "stream.hpp"

namespace bitstep::net {

/// The socket's executor must be serial. `forget` is called once the stream has disconnected.
std::shared_ptr<Stream> make_socket_stream(asio::ip::tcp::socket socket,
                                           host::Duration unreachable_timeout, host::Task forget);

}  // namespace bitstep::net
