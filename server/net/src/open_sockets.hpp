#pragma once

#include <asio/ip/tcp.hpp>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "bitstep/net/server.hpp"
#include "stream.hpp"

namespace bitstep::net {

using MakeProtocol = std::function<std::shared_ptr<Protocol>(std::shared_ptr<Stream>)>;

/// The sockets of all ports. Well beyond the limit of connections, a new socket replaces the oldest
/// that has not signed in. It must outlive the runtime's threads.
class OpenSockets {
public:
    explicit OpenSockets(const ServerOptions& options);

    void admit(asio::ip::tcp::socket socket, const MakeProtocol& make_protocol);
    /// Frees a file descriptor, if some socket has not signed in.
    void make_room();
    /// Admits no more, gives the sockets until `deadline` to end, aborts the rest, and waits for
    /// all to go.
    void end_all(host::Instant deadline);

private:
    /// Needs the lock. Returns whether there was a socket to evict.
    bool evict_oldest();
    void forget(std::uint64_t number);

    const std::size_t count_max_;
    const host::Duration unreachable_timeout_;
    std::mutex mutex_;
    std::condition_variable stream_ended_;
    /// By number, and so oldest first.
    std::map<std::uint64_t, std::shared_ptr<Stream>> streams_;
    std::uint64_t last_number_ = 0;
    bool is_stopped_ = false;
};

}  // namespace bitstep::net
