#include "listener.hpp"

#include <asio/post.hpp>
#include <utility>

namespace bitstep::net {
namespace {

constexpr std::chrono::milliseconds accept_retry_delay{20};
constexpr std::chrono::seconds warning_interval{5};

}  // namespace

Listener::Listener(SystemRuntime& runtime, OpenSockets& sockets, MakeProtocol make_protocol)
    : runtime_(runtime),
      sockets_(sockets),
      make_protocol_(std::move(make_protocol)),
      acceptor_(runtime.ticks().make_serial_executor()),
      retry_timer_(acceptor_.get_executor()) {}

Status Listener::open(const Address& address) {
    try {
        acceptor_ = {acceptor_.get_executor(), {asio::ip::make_address(address.ip), address.port}};
        port_ = acceptor_.local_endpoint().port();
        return {};
    } catch (const std::system_error& error) {
        return Error{"cannot listen on " + to_string(address) + ": " + error.code().message()};
    }
}

void Listener::start() {
    asio::post(acceptor_.get_executor(), [this] { accept_next(); });
}

void Listener::stop_accepting() {
    asio::post(retry_timer_.get_executor(), [this] { acceptor_.close(); });
}

void Listener::accept_next() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept(runtime_.ticks().make_serial_executor(),
                           [this](std::error_code error, asio::ip::tcp::socket socket) {
                               if (error) return retry_later(error);
                               accept_next();
                               sockets_.admit(std::move(socket), make_protocol_);
                           });
}

// Trying again at once would spin for as long as the process is out of files.
void Listener::retry_later(std::error_code error) {
    if (!acceptor_.is_open()) return;
    sockets_.make_room();
    if (const host::Instant now = runtime_.now(); now >= next_warning_time_) {
        next_warning_time_ = now + warning_interval;
        runtime_.log(host::LogLevel::warning,
                     "cannot accept connections for now: " + error.message());
    }
    retry_timer_.expires_after(accept_retry_delay);
    retry_timer_.async_wait([this](std::error_code /*cancelled*/) { accept_next(); });
}

}  // namespace bitstep::net
