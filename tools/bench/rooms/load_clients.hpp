#pragma once

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>

namespace bitstep::bench {

/// Clients on the calling thread, each of which answers every tick with an input.
class LoadClients {
public:
    void add(std::uint16_t port, const std::string& world);

    /// Has every `stride`th player send the request for its world, and then reads the answers. One
    /// by one would take minutes on a busy server.
    void ask(std::size_t stride, const std::function<std::string(const std::string&)>& request);

    /// Returns the number of ticks that the clients received in total.
    std::size_t play(std::chrono::milliseconds length);

private:
    struct LoadClient {
        asio::ip::tcp::socket socket;
        std::string world;
        /// Sent alternately, so that the input changes in every frame.
        std::array<std::string, 2> inputs;
        std::array<char, 8192> received{};
    };

    void listen(LoadClient& player);

    asio::io_context context_{1};
    std::deque<LoadClient> players_;
    std::size_t ticks_received_ = 0;
    bool is_listening_ = false;
};

}  // namespace bitstep::bench
