#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "open_sockets.hpp"
#include "system_runtime.hpp"

namespace bitstep::net {

/// Accepts sockets on one port. It must outlive the runtime's threads.
class Listener {
public:
    Listener(SystemRuntime& runtime, OpenSockets& sockets, MakeProtocol make_protocol);

    /// Takes the port. Clients wait until `start`.
    Status open(const Address& address);
    /// 0 unless the port is open.
    [[nodiscard]] std::uint16_t port() const { return port_; }

    void start();
    void stop_accepting();

private:
    void accept_next();
    void retry_later(std::error_code error);

    SystemRuntime& runtime_;
    OpenSockets& sockets_;
    MakeProtocol make_protocol_;
    std::uint16_t port_ = 0;

    // Used on the acceptor's executor.
    asio::ip::tcp::acceptor acceptor_;
    asio::steady_timer retry_timer_;
    host::Instant next_warning_time_{};
};

}  // namespace bitstep::net
