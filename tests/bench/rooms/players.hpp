#pragma once

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <chrono>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace bitstep::bench {

/// Clients on the calling thread, each of which answers every tick with an input.
class Players {
public:
    /// Connects one more, and has each of `requests` answered before the next is sent.
    void add(std::uint16_t port, const std::string& world,
             const std::vector<std::string>& requests);

    /// Returns how many times a player heard of a tick.
    std::size_t play(std::chrono::milliseconds length);

private:
    struct Player {
        asio::ip::tcp::socket socket;
        /// Sent in turn, so that every frame holds news.
        std::array<std::string, 2> inputs;
        std::array<char, 8192> heard{};
    };

    void listen(Player& player);

    asio::io_context context_{1};
    std::deque<Player> players_;
    std::size_t ticks_heard_ = 0;
};

}  // namespace bitstep::bench
