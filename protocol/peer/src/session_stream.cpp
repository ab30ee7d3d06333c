#include <algorithm>
#include <array>
#include <utility>

#include "bitstep/internal/waiting.hpp"
#include "session.hpp"

namespace bitstep {
namespace {

// Frames pile up only while a snapshot is on its way, which is of no use if it takes this long.
constexpr std::size_t backlog_max = 100'000;

// Another connection would meet these again.
bool is_lasting(const json::RpcError& error) {
    static constexpr std::array<std::string_view, 9> reasons{
        "unauthorized",   "ticket_expired", "forbidden",     "unknown_world", "unknown_method",
        "invalid_params", "world_full",     "world_faulted", "seat_taken"};
    return std::ranges::find(reasons, error.reason) != reasons.end();
}

}  // namespace

void Peer::Session::connected(PeerTime now) {
    if (!link_.is_opening()) return;
    ++connections_;
    farewell_.reset();
    link_.set_time(now);
    link_.opened(config_.token);
    token_is_untried_ = false;
    // The seat comes first. From then on the old connection's inputs are refused, so the world's
    // tick in the next answer bounds the frames that can hold any.
    seating_.connected();
    link_.request("world_info", peer::in_world(config_.world),
                  [this](const json::Tree& info) { return take_info(info); });
    upload_.resume();
}

void Peer::Session::disconnected(PeerTime now, std::string_view cause) {
    link_.set_time(now);
    if (link_.is_opening() || link_.is_open()) {
        reconnect(std::exchange(farewell_, std::nullopt).value_or(std::string{cause}));
    }
}

void Peer::Session::receive(std::string_view message, PeerTime now) {
    if (!link_.is_open()) return;
    link_.set_time(now);
    const Result<json::Document> tree = json::parse(message);
    if (!tree) return reconnect("the server sent no JSON: " + tree.error().text());
    const Result<json::ServerMessage> read = json::read_server_message(**tree);
    if (!read) return reconnect("the server sent no JSON-RPC: " + read.error().text());
    if (const auto handled = link_.heard(*read); !handled) return take_error(handled.error());
    if (!read->method.empty()) {
        const Status status = take_notification(read->method, *read->body);
        if (!status) return reconnect("unexpected " + read->method + ": " + status.error().text());
    }
    if (subscribed_) seating_.received(received_);
}

void Peer::Session::take_error(const json::RpcError& error) {
    if (stream_closed_) return;
    if (error.reason == "unknown_world" && game_ != nullptr) {
        // On a live subscription the closing report is still to come.
        if (subscribed_) return;
        problem_ = "the world was closed while this peer was away";
        return end(SyncState::closed, ActionLoss::unknown);
    }
    // Once a token has been waited for in vain, its second refusal is final.
    if (error.reason == "ticket_expired" && game_ != nullptr && reason_.empty()) {
        return await_ticket(error);
    }
    is_lasting(error) ? fail(error.reason, error.message) : reconnect(error.message);
}

void Peer::Session::await_ticket(const json::RpcError& error) {
    seating_.turned_away();
    reconnect(error.message);
    if (token_is_untried_) return;
    reason_ = error.reason;
    link_.retry_at(link_.now() + internal::bounded_wait(config_.ticket_wait));
    listener_->on_ticket_expired();
}

Status Peer::Session::take_info(const json::Tree& info) {
    reason_.clear();
    std::string game_name;
    json::ObjectReader reader{info};
    reader.required("game", game_name);
    reader.required("tick", server_tick_);
    reader.required("tick_rate", tick_rate_, {1, tick_rate_max});
    if (Status status = reader.status(); !status) return status;
    const Result<const Game*> game = find_game(known_, game_name);
    if (!game) {
        fail("wrong_game", game.error().message);
        return {};
    }

    // A server is behind its peers if its machine lost what had not reached the disk.
    const bool continues = std::exchange(game_, *game) == *game && server_tick_ >= received_ &&
                           server_tick_ - received_ <= config_.catch_up_max;
    if (!continues) skip_to(server_tick_);
    peer::Params params = peer::in_world(config_.world);
    params.add("from_tick", received_ + 1).add("frames", true).add("events", false);
    link_.request("subscribe", params,
                  [this](const json::Tree& result) { return take_subscription(result); });
    fetch_snapshot_if_due();
    return {};
}

Status Peer::Session::take_subscription(const json::Tree& result) {
    Tick from_tick = 0;
    json::ObjectReader reader{result};
    reader.required("from_tick", from_tick, {1, INT64_MAX});
    if (Status status = reader.status(); !status) return status;
    if (from_tick != received_ + 1) skip_to(from_tick - 1);
    subscribed_ = true;
    link_.proved_sound();
    return {};
}

void Peer::Session::skip_to(Tick tick) {
    received_ = tick;
    backlog_.clear();
    needs_snapshot_ = SyncState::loading;
    timeline_.abandon_prediction();
    seating_.frames_skipped();
}

Status Peer::Session::take_notification(std::string_view method, const json::Tree& params) {
    if (method == "report") return take_report(params);

    std::optional<Tick> tick;
    std::optional<Seat> seat;
    json::ObjectReader reader{params};
    reader.optional("tick", tick);
    reader.optional("seat", seat);
    if (method == "player_dropped" && seat == seating_.seat() && tick > 0U) {
        seating_.dropped(*tick - 1);
    } else if (method == "seat_lost") {
        seating_.displaced();
        reconnect("another connection took the seat");
    } else if (method == "input_refused") {
        reader.optional("message", problem_);
        if (tick) seating_.outbox().refused(*tick);
    } else if (method == "closing") {
        reader.optional("message", farewell_);
    }
    return {};
}

Status Peer::Session::take_report(const json::Tree& report) {
    if (!subscribed_) return Error{"expected none before the subscription"};
    Confirmed next;
    json::Hash hash;
    Tick tick = 0;
    json::ObjectReader reader{report, {.game = game_, .lenient = true}};
    reader.required("tick", tick);
    reader.required("hash", hash);
    reader.optional("frame", next.frame);
    reader.optional("closed", stream_closed_);
    reader.optional("fault", problem_);
    if (Status status = reader.status(); !status || stream_closed_) return status;
    if (tick != received_ + 1) return Error{"expected the next tick", "/tick"};

    next.frame.tick = received_ = tick;
    next.hash = hash.value;
    seating_.outbox().strike(next.frame);
    if (backlog_.size() == backlog_max) backlog_.pop_front();
    backlog_.push_back(std::move(next));
    return {};
}

}  // namespace bitstep
