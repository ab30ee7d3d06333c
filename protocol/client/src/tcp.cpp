#include "tcp.hpp"

#include <array>
#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <cstdint>
#include <tuple>
#include <utility>

#include "bitstep/internal/plain_text.hpp"

namespace bitstep::client {
namespace {

using asio::ip::tcp;

// The state of a world at its limit of actors fits.
constexpr std::size_t line_bytes_max = std::size_t{1} << 30;
constexpr std::chrono::seconds linger{1};

}  // namespace

Result<HostPort> parse_address(std::string_view text) {
    const Error malformed{"expected HOST:PORT with a port from 1 to 65535, such as 127.0.0.1:7350"};
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return malformed;
    std::string_view host = text.substr(0, colon);
    const std::string_view port = text.substr(colon + 1);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

    if (host.empty() || internal::parse_integer<std::uint16_t>(port).value_or(0) == 0)
        return malformed;
    return HostPort{std::string{host}, std::string{port}};
}

struct EventLoop::Context {
    asio::io_context io{1};
};

EventLoop::EventLoop() : context_(std::make_unique<Context>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::run_once(Clock::time_point deadline) {
    asio::io_context& io = context_->io;
    io.restart();
    const auto keep_waiting = asio::make_work_guard(io);
    if (io.run_one_until(deadline) == 0) io.poll_one();
    // Bounded, since a fast server could keep a connection ready for ever.
    const Clock::time_point limit = Clock::now() + std::chrono::milliseconds{2};
    while (io.poll_one() > 0 && Clock::now() < limit) {
    }
}

void EventLoop::drain() {
    context_->io.restart();
    context_->io.run_for(linger);
}

/// Lives for as long as its socket's owner or any operation holds it.
class LineSocket::Stream : public std::enable_shared_from_this<Stream> {
public:
    Stream(asio::io_context& io, LineListener& listener)
        : resolver_(io), socket_(io), linger_timer_(io), listener_(&listener) {}

    void open(const HostPort& address) {
        resolver_.async_resolve(
            address.host, address.port, tcp::resolver::numeric_service,
            [self = shared_from_this()](std::error_code error,
                                        const tcp::resolver::results_type& endpoints) {
                if (error) return self->end(error.message());
                if (self->listener_ != nullptr) self->connect(endpoints);
            });
    }

    void send(std::string_view line) { queued_.append(line).push_back('\n'); }

    void flush() {
        if (!is_open_ || !writing_.empty()) return;
        if (queued_.empty()) return finish_if_released();
        std::swap(writing_, queued_);
        asio::async_write(socket_, asio::buffer(writing_),
                          [self = shared_from_this()](std::error_code error, std::size_t) {
                              // After an error, reading continues, for the close reason.
                              if (error) return;
                              self->writing_.clear();
                              self->flush();
                          });
    }

    void release() {
        listener_ = nullptr;
        if (!is_open_) return end({});
        linger_timer_.expires_after(linger);
        linger_timer_.async_wait([self = shared_from_this()](std::error_code) { self->end({}); });
        flush();
    }

private:
    void connect(const tcp::resolver::results_type& endpoints) {
        asio::async_connect(
            socket_, endpoints, [self = shared_from_this()](std::error_code error, const auto&) {
                if (!error) std::ignore = self->socket_.set_option(tcp::no_delay{true}, error);
                if (error || !self->listener_) return self->end(error.message());
                self->is_open_ = true;
                self->read();
                self->flush();
                self->listener_->on_open();
            });
    }

    void read() {
        socket_.async_read_some(asio::buffer(block_),
                                [self = shared_from_this()](std::error_code error, auto size) {
                                    if (error == asio::error::eof)
                                        return self->end("the server closed the connection");
                                    if (error) return self->end(error.message());
                                    self->take({self->block_.data(), size});
                                    if (self->is_open_) self->read();
                                });
    }

    void take(std::string_view bytes) {
        for (std::size_t end = bytes.find('\n'); end != bytes.npos; end = bytes.find('\n')) {
            line_ += bytes.substr(0, end);
            bytes.remove_prefix(end + 1);
            if (listener_ != nullptr) listener_->on_line(line_);
            line_.clear();
        }
        line_ += bytes;
        if (line_.size() > line_bytes_max) end("the server sent a line of more than 1 GiB");
    }

    // Closing outright with unread input would reset the connection, and lose what was written.
    void finish_if_released() {
        std::error_code error;
        if (listener_ == nullptr) std::ignore = socket_.shutdown(tcp::socket::shutdown_send, error);
        if (error) end({});
    }

    void end(std::string_view cause) {
        is_open_ = false;
        std::error_code ignored;
        std::ignore = socket_.close(ignored);
        resolver_.cancel();
        linger_timer_.cancel();
        if (LineListener* listener = std::exchange(listener_, nullptr)) listener->on_close(cause);
    }

    tcp::resolver resolver_;
    tcp::socket socket_;
    asio::steady_timer linger_timer_;
    LineListener* listener_;
    bool is_open_ = false;
    std::array<char, std::size_t{16} * 1024> block_{};
    std::string line_;
    std::string queued_;
    std::string writing_;
};

LineSocket::LineSocket(EventLoop& loop, const HostPort& address, LineListener& listener)
    : stream_(std::make_shared<Stream>(loop.context_->io, listener)) {
    stream_->open(address);
}

LineSocket::~LineSocket() {
    stream_->release();
}

void LineSocket::send(std::string_view line) {
    stream_->send(line);
}

void LineSocket::flush() {
    stream_->flush();
}

}  // namespace bitstep::client
