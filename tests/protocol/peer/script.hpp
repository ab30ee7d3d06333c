#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bitstep/games.hpp"
#include "bitstep/internal/chunks.hpp"
#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_rpc.hpp"
#include "bitstep/peer.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

using json::ObjectBuilder;
using std::chrono::milliseconds;

/// A peer, and a server that says what the test tells it to.
struct Script {
    explicit Script(PeerConfig config = {.world = "w", .spectate = true, .hash_interval = 2},
                    const Game& game = sandbox_game(), PeerListener* listener = nullptr)
        : peer({&game}, std::move(config), listener), world(*World::create(game, {})) {}

    Peer peer;
    World world;
    PeerTime now{};
    ObjectBuilder hello_result;
    std::vector<std::string> heard;

    PeerOutput update() {
        PeerOutput output = peer.update(now);
        heard.insert(heard.end(), output.messages.begin(), output.messages.end());
        return output;
    }

    [[nodiscard]] std::vector<std::string> requests(const std::string& method) const {
        std::vector<std::string> found;
        for (const std::string& message : heard) {
            if (message.find('"' + method + '"') != std::string::npos) found.push_back(message);
        }
        return found;
    }

    std::string latest_id(const std::string& method) {
        update();
        REQUIRE_FALSE(requests(method).empty());
        const json::Document request = *json::parse(requests(method).back());
        return json::read_request(*request)->id;
    }

    void answer(const std::string& method, const ObjectBuilder& result) {
        std::string message;
        json::write_result(message, latest_id(method), result.text());
        peer.receive(message, now);
    }

    /// Without a method, the error's `id` is null.
    void refuse(const std::string& reason, const std::string& method = "hello") {
        std::string message;
        json::write_error(message, method.empty() ? "null" : latest_id(method),
                          {.reason = reason, .message = "refused"});
        peer.receive(message, now);
    }

    void notify(const std::string& method, const ObjectBuilder& params) {
        std::string message;
        json::write_notification(message, method, params.text());
        peer.receive(message, now);
    }

    void open() {
        while (true) {
            const PeerOutput output = update();
            if (output.connect) break;
            REQUIRE_FALSE(peer.status().has_ended());
            now = output.wake_at;
        }
        peer.connected(now);
    }

    void connect() {
        open();
        answer("hello", hello_result);
        subscribe();
    }

    void subscribe() {
        answer("world_info", ObjectBuilder{}
                                 .field("game", world.game().name())
                                 .field("tick", world.tick())
                                 .field("tick_rate", 60));
        answer("subscribe", ObjectBuilder{}.field("from_tick", world.tick() + 1));
    }

    void send_snapshot(const Bytes& bytes) {
        const ObjectBuilder head = ObjectBuilder{}.field("tick", world.tick()).field("eof", true);
        answer("world_snapshot", internal::with_piece(head, bytes, 0));
    }

    void start() {
        connect();
        send_snapshot(save_snapshot(world));
    }

    /// Answers `join` with seat 0.
    void seat(const std::string& pacing, std::uint32_t queued = 0) {
        answer("join", ObjectBuilder{}
                           .field("seat", 0)
                           .field("resume", "secret")
                           .field("pacing", pacing)
                           .field("next_tick", world.tick() + 1)
                           .field("tick", world.tick())
                           .field("queued", queued));
    }

    /// Steps the server's world, and returns the report's parameters.
    std::string step(Frame frame, std::uint64_t hash_error = 0) {
        frame.tick = world.tick() + 1;
        REQUIRE(world.step(frame));
        std::string params;
        json::write_report(params, world.report(), world.hash() ^ hash_error, {.frame = &frame});
        return params;
    }

    void send_report(const std::string& params) {
        std::string message;
        json::write_notification(message, "report", params);
        peer.receive(message, now);
    }

    void report(std::uint64_t hash_error = 0) { send_report(step({}, hash_error)); }

    [[nodiscard]] std::string_view state() const { return name_of(peer.status().state); }
};

}  // namespace bitstep::test
