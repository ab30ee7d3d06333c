#include "players.hpp"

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

void Players::add(std::uint16_t port, const std::string& world) {
    Player& player = players_.emplace_back(Player{
        asio::ip::tcp::socket{context_}, world, {input_line(world, 1), input_line(world, 2)}});
    player.socket.connect({asio::ip::address_v4::loopback(), port});
    player.socket.set_option(asio::ip::tcp::no_delay{true});
}

void Players::ask(std::size_t stride,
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

std::size_t Players::play(std::chrono::milliseconds length) {
    if (!std::exchange(is_listening_, true)) {
        for (Player& player : players_) listen(player);
    }
    ticks_heard_ = 0;
    context_.run_for(length);
    return ticks_heard_;
}

void Players::listen(Player& player) {
    player.socket.async_read_some(
        asio::buffer(player.heard), [this, &player](std::error_code error, std::size_t count) {
            if (error) throw std::system_error{error};
            ticks_heard_ += std::count(player.heard.begin(), player.heard.begin() + count, '\n');
            std::swap(player.inputs[0], player.inputs[1]);
            asio::write(player.socket, asio::buffer(player.inputs[0]));
            listen(player);
        });
}

}  // namespace bitstep::bench
