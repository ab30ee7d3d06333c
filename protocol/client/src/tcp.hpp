// Lines over TCP. Asio stays behind this header.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "bitstep/result.hpp"

namespace bitstep::client {

using Clock = std::chrono::steady_clock;

struct HostPort {
    std::string host;
    std::string port;
};

/// HOST:PORT, with an IPv6 host in brackets.
Result<HostPort> parse_address(std::string_view text);

/// Runs its connections' work, and so their listeners, on the thread that calls it.
class EventLoop {
public:
    EventLoop();
    ~EventLoop();

    /// Waits for work until `deadline` at most, and does all that is ready.
    void run_once(Clock::time_point deadline);
    /// Waits for closed connections to finish, which takes a second at most.
    void drain();

private:
    friend class LineSocket;
    struct Context;
    std::unique_ptr<Context> context_;
};

class LineListener {
public:
    virtual ~LineListener() = default;

    virtual void on_open() = 0;
    virtual void on_line(std::string_view line) = 0;
    /// The connection broke, or could not be made. Nothing follows.
    virtual void on_close(std::string_view cause) = 0;
};

/// Starts to connect on construction. After destruction the listener gets no more calls, and queued
/// lines are still sent while the event loop runs.
class LineSocket {
public:
    LineSocket(EventLoop& loop, const HostPort& address, LineListener& listener);
    LineSocket(const LineSocket&) = delete;
    LineSocket& operator=(const LineSocket&) = delete;
    ~LineSocket();

    /// Queues a line. `flush` starts to write what is queued, as soon as the connection is open.
    void send(std::string_view line);
    void flush();

private:
    class Stream;
    std::shared_ptr<Stream> stream_;
};

}  // namespace bitstep::client
