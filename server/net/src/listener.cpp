#include "listener.hpp"

#include <algorithm>
#include <asio/post.hpp>
#include <utility>

#include "socket_stream.hpp"

namespace bitstep::net {
namespace {

// Sockets beyond the host's limit: those that are being told of it, and scrapes and page loads.
constexpr std::size_t spare_streams = 64;
constexpr std::chrono::milliseconds accept_retry_delay{50};

}  // namespace

Listener::Listener(SystemRuntime& runtime, const ServerOptions& options, MakeProtocol make_protocol)
    : runtime_(runtime),
      streams_max_(options.settings.connections_max + spare_streams),
      unreachable_timeout_(options.unreachable_timeout),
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
    const std::lock_guard lock{mutex_};
    is_stopped_ = true;
    asio::post(retry_timer_.get_executor(), [this] { acceptor_.close(); });
}

void Listener::end_streams(host::Instant deadline) {
    std::unique_lock lock{mutex_};
    const auto all_gone = [this] { return streams_.empty(); };
    stream_ended_.wait_until(lock, deadline, all_gone);
    for (const auto& [key, stream] : streams_) stream->abort();
    stream_ended_.wait(lock, all_gone);
}

void Listener::accept_next() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept(runtime_.ticks().make_serial_executor(),
                           [this](std::error_code error, asio::ip::tcp::socket socket) {
                               if (error) return retry_later(error);
                               is_failing_ = false;
                               accept_next();
                               admit(std::move(socket));
                           });
}

// Trying again at once would spin for as long as the process is out of files.
void Listener::retry_later(std::error_code error) {
    if (!acceptor_.is_open()) return;
    if (!std::exchange(is_failing_, true)) {
        runtime_.log(host::LogLevel::warning,
                     "cannot accept connections for now: " + error.message());
    }
    retry_timer_.expires_after(accept_retry_delay);
    retry_timer_.async_wait([this](std::error_code /*cancelled*/) { accept_next(); });
}

void Listener::admit(asio::ip::tcp::socket socket) {
    const std::lock_guard lock{mutex_};
    if (is_stopped_ || (streams_.size() >= streams_max_ && !evict_oldest())) return;
    const std::uint64_t number = ++last_number_;
    const auto stream = make_socket_stream(std::move(socket), unreachable_timeout_,
                                           [this, number] { forget(number); });
    streams_.emplace(number, stream);
    stream->post([this, stream] { stream->hand_to(make_protocol_(stream)); });
}

bool Listener::evict_oldest() {
    return std::ranges::any_of(streams_, [](const auto& entry) { return entry.second->evict(); });
}

void Listener::forget(std::uint64_t number) {
    const std::lock_guard lock{mutex_};
    streams_.erase(number);
    stream_ended_.notify_all();
}

}  // namespace bitstep::net
