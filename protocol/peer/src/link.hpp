#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_rpc.hpp"
#include "bitstep/internal/rpc_params.hpp"
#include "bitstep/peer.hpp"

namespace bitstep::peer {

using internal::in_world;
using internal::Params;

/// A peer's connection: when to make it, whether it is alive, how long a round trip takes, and who
/// waits for which answer. Those who wait are forgotten with their connection.
class Link {
public:
    /// Fails if the result is not what the protocol says.
    using OnResult = std::function<Status(const json::Tree&)>;
    /// Returns whether it has dealt with the error.
    using OnError = std::function<bool(const json::RpcError&)>;

    explicit Link(PeerTime timeout) : timeout_(timeout) {}

    void set_time(PeerTime now) { now_ = now; }
    [[nodiscard]] PeerTime now() const { return now_; }
    [[nodiscard]] bool is_opening() const { return state_ == State::opening; }
    [[nodiscard]] bool is_open() const { return state_ == State::open; }
    [[nodiscard]] bool is_silent() const;
    [[nodiscard]] PeerTime round_trip() const;

    void opened(std::string_view token);
    /// The connection has done useful work, so the next one need not wait long.
    void proved_sound() { failures_ = 0; }
    /// Ends the connection, and makes another after a pause that grows with each failure.
    void retry();
    /// Changes when a link that waits to connect again does so.
    void retry_at(PeerTime time);
    /// Ends it for good, after what is waiting to be sent.
    void shut();

    /// Both do nothing unless the connection is open.
    void request(std::string_view method, const Params& params, OnResult on_result,
                 OnError on_error = nullptr);
    void notify(std::string_view method, const Params& params);
    /// Takes any message as a sign of life, and hands an answer to whoever waits for it. What
    /// nobody has dealt with comes back as an error.
    Result<void, json::RpcError> heard(const json::ServerMessage& message);

    [[nodiscard]] PeerOutput flush();

private:
    enum class State : std::uint8_t { waiting, opening, open, shut };

    struct Waiter {
        OnResult on_result;
        OnError on_error;
    };

    void probe(std::string_view method, const Params& params);
    void hang_up(State next);
    [[nodiscard]] PeerTime next_deadline() const;

    PeerTime timeout_;
    PeerTime now_{};
    State state_ = State::waiting;
    std::uint32_t failures_ = 0;
    /// When to connect, or on an open connection when to ping.
    PeerTime due_ = PeerTime::min();
    /// Since when a connection or a ping has been awaited with no word from the server.
    std::optional<PeerTime> awaited_since_;
    std::deque<PeerTime> round_trips_;
    std::uint64_t last_id_ = 0;
    std::map<std::uint64_t, Waiter> waiting_;
    PeerOutput output_;
};

}  // namespace bitstep::peer
