#include "load_clients.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <asio/read_until.hpp>
#include <asio/write.hpp>
#include <utility>

namespace bitstep::bench {
namespace {

std::string input_line(const std::string& world, int buttons) {
    return fmt::format(R"({{"jsonrpc":"2.0","method":"input","params":)"
                       R"({{"world":"{}","buttons":{},"axes":[0.5,-{}]}}}}{})",
                       world, buttons, buttons, '\n');
}

}  // namespace

void LoadClients::add(std::uint16_t port, const std::string& world) {
    LoadClient& player = players_.emplace_back(LoadClient{
        asio::ip::tcp::socket{context_}, world, {input_line(world, 1), input_line(world, 2)}});
    player.socket.connect({asio::ip::address_v4::loopback(), port});
    player.socket.set_option(asio::ip::tcp::no_delay{true});
}

void LoadClients::ask(std::size_t stride,
                      const std::function<std::string(const std::string&)>& request) {
    for (std::size_t at = 0; at < players_.size(); at += stride) {
        asio::write(players_[at].socket, asio::buffer(request(players_[at].world) + "\n"));
    }
    for (std::size_t at = 0; at < players_.size(); at += stride) {
        std::string answer;
        asio::read_until(players_[at].socket, asio::dynamic_buffer(answer), '\n');
        if (answer.find(R"("result")") == std::string::npos) throw std::runtime_error(answer);
    }
}

std::size_t LoadClients::play(std::chrono::milliseconds length) {
    if (!std::exchange(is_listening_, true)) {
        for (LoadClient& player : players_) listen(player);
    }
    ticks_received_ = 0;
    context_.run_for(length);
    return ticks_received_;
}

void LoadClients::listen(LoadClient& player) {
    player.socket.async_read_some(
        asio::buffer(player.received), [this, &player](std::error_code error, std::size_t count) {
            if (error) throw std::system_error{error};
            ticks_received_ +=
                std::count(player.received.begin(), player.received.begin() + count, '\n');
            std::swap(player.inputs[0], player.inputs[1]);
            asio::write(player.socket, asio::buffer(player.inputs[0]));
            listen(player);
        });
}

}  // namespace bitstep::bench
