#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "bitstep/net/server.hpp"
#include "stream.hpp"
#include "system_runtime.hpp"

namespace bitstep::net {

/// One port, and the streams that came in by it. It must outlive the runtime's threads.
class Listener {
public:
    using MakeProtocol = std::function<std::shared_ptr<Protocol>(std::shared_ptr<Stream>)>;

    /// Well beyond the limit of connections, a new socket replaces the oldest that has not signed
    /// in.
    Listener(SystemRuntime& runtime, const ServerOptions& options, MakeProtocol make_protocol);

    /// Takes the port. Clients wait until `start`.
    Status open(const Address& address);
    /// 0 unless it is open.
    [[nodiscard]] std::uint16_t port() const { return port_; }

    void start();
    void stop_accepting();
    /// Gives the streams until `deadline` to end, aborts the rest, and waits for all to go.
    void end_streams(host::Instant deadline);

private:
    void accept_next();
    void retry_later(std::error_code error);
    void admit(asio::ip::tcp::socket socket);
    /// Needs the lock. Returns whether there was a socket to evict.
    bool evict_oldest();
    void forget(std::uint64_t number);

    SystemRuntime& runtime_;
    std::size_t streams_max_;
    host::Duration unreachable_timeout_;
    MakeProtocol make_protocol_;
    std::uint16_t port_ = 0;

    // Used on the acceptor's executor.
    asio::ip::tcp::acceptor acceptor_;
    asio::steady_timer retry_timer_;
    bool is_failing_ = false;

    std::mutex mutex_;
    std::condition_variable stream_ended_;
    /// By number, and so oldest first.
    std::map<std::uint64_t, std::shared_ptr<Stream>> streams_;
    std::uint64_t last_number_ = 0;
    bool is_stopped_ = false;
};

}  // namespace bitstep::net
