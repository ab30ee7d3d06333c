#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <thread>

namespace bitstep::bench {

inline constexpr int players_per_room = 4;
inline constexpr int room_tick_rate = 60;

/// The least that a lockstep server could do, on one thread. Each four connections make a room,
/// which once a tick sends all four one line with what they sent. It parses and records nothing.
class Relay {
public:
    Relay();
    ~Relay();

    [[nodiscard]] std::uint16_t port() const { return port_; }

private:
    class Room;
    void accept_next();

    asio::io_context context_{1};
    asio::ip::tcp::acceptor acceptor_{context_, {asio::ip::address_v4::loopback(), 0}};
    std::uint16_t port_ = acceptor_.local_endpoint().port();
    std::deque<std::unique_ptr<Room>> rooms_;
    std::thread thread_;
};

}  // namespace bitstep::bench
