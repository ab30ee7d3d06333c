#include "players.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <asio/read_until.hpp>
#include <asio/write.hpp>

namespace bitstep::bench {
namespace {

std::string input_line(const std::string& world, int buttons) {
    return fmt::format(R"({{"jsonrpc":"2.0","method":"input","params":)"
                       R"({{"world":"{}","buttons":{},"axes":[0.5,-{}]}}}}{})",
                       world, buttons, buttons, '\n');
}

}  // namespace

void Players::add(std::uint16_t port, const std::string& world,
                  const std::vector<std::string>& requests) {
    Player& player = players_.emplace_back(
        Player{asio::ip::tcp::socket{context_}, {input_line(world, 1), input_line(world, 2)}});
    player.socket.connect({asio::ip::address_v4::loopback(), port});
    player.socket.set_option(asio::ip::tcp::no_delay{true});
    for (const std::string& request : requests) {
        asio::write(player.socket, asio::buffer(request + "\n"));
        std::string answer;
        asio::read_until(player.socket, asio::dynamic_buffer(answer), '\n');
        if (answer.find(R"("result")") == std::string::npos) throw std::runtime_error(answer);
    }
    listen(player);
}

std::size_t Players::play(std::chrono::milliseconds length) {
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
