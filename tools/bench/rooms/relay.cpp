#include "relay.hpp"

#include <array>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <string>

namespace bitstep::bench {

class Relay::Room {
public:
    explicit Room(asio::io_context& context) : timer_(context, std::chrono::seconds{0}) {}

    [[nodiscard]] bool is_full() const { return members_.size() == players_per_room; }

    void seat(asio::ip::tcp::socket socket) {
        socket.set_option(asio::ip::tcp::no_delay{true});
        hear(members_.emplace_back(Member{std::move(socket)}));
        if (is_full()) tick();
    }

private:
    struct Member {
        asio::ip::tcp::socket socket;
        std::array<char, 4096> input{};
    };

    void hear(Member& member) {
        member.socket.async_read_some(asio::buffer(member.input),
                                      [this, &member](std::error_code error, std::size_t count) {
                                          if (error) return;
                                          // Without its line end.
                                          heard_.append(member.input.data(), count - 1);
                                          hear(member);
                                      });
    }

    void tick() {
        heard_ += '\n';
        std::error_code ignored;
        for (Member& member : members_) asio::write(member.socket, asio::buffer(heard_), ignored);
        heard_.clear();
        constexpr std::chrono::nanoseconds second = std::chrono::seconds{1};
        timer_.expires_at(timer_.expiry() + second / room_tick_rate);
        timer_.async_wait([this](std::error_code /*cancelled*/) { tick(); });
    }

    asio::steady_timer timer_;
    std::deque<Member> members_;
    std::string heard_;
};

Relay::Relay() {
    accept_next();
    thread_ = std::thread{[this] { context_.run(); }};
}

Relay::~Relay() {
    context_.stop();
    thread_.join();
}

void Relay::accept_next() {
    acceptor_.async_accept([this](std::error_code error, asio::ip::tcp::socket socket) {
        if (error) throw std::system_error{error};
        if (rooms_.empty() || rooms_.back()->is_full()) {
            rooms_.push_back(std::make_unique<Room>(context_));
        }
        rooms_.back()->seat(std::move(socket));
        accept_next();
    });
}

}  // namespace bitstep::bench
