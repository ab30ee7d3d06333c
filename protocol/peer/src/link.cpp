#include "link.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "bitstep/math/random.hpp"

namespace bitstep::peer {
namespace {

constexpr PeerTime ping_interval = std::chrono::milliseconds{500};
constexpr std::size_t round_trips_kept = 8;
constexpr PeerTime first_pause = std::chrono::milliseconds{100};
constexpr std::uint32_t pause_doublings_max = 4;

}  // namespace

bool Link::is_silent() const {
    return awaited_since_ && now_ - *awaited_since_ >= timeout_;
}

PeerTime Link::round_trip() const {
    if (round_trips_.empty()) return {};
    std::vector<PeerTime> sorted{round_trips_.begin(), round_trips_.end()};
    std::ranges::sort(sorted);
    // The second longest covers jitter, and one stall does not move it.
    return sorted[sorted.size() - (sorted.size() > 2 ? 2 : 1)];
}

void Link::opened(std::string_view token) {
    state_ = State::open;
    probe("hello", Params{}.add_unless_empty("token", token));
}

void Link::retry() {
    if (state_ == State::waiting || state_ == State::shut) return;
    output_.messages.clear();
    hang_up(State::waiting);
    const PeerTime pause = first_pause * (1 << std::min(failures_++, pause_doublings_max));
    // Spread out, so that the peers of a restarted server do not all come back at once.
    Random spread{static_cast<std::uint64_t>(now_.count())};
    due_ = now_ + PeerTime{spread.integer(pause.count() / 2, pause.count())};
}

void Link::retry_at(PeerTime time) {
    if (state_ == State::waiting) due_ = time;
}

void Link::shut() {
    hang_up(State::shut);
}

void Link::hang_up(State next) {
    if (is_opening() || is_open()) output_.disconnect = true;
    state_ = next;
    awaited_since_.reset();
    waiting_.clear();
}

void Link::request(std::string_view method, const Params& params, OnResult on_result,
                   OnError on_error) {
    if (!is_open()) return;
    json::write_request(output_.messages.emplace_back(), ++last_id_, method, params.text());
    waiting_.emplace(last_id_, Waiter{std::move(on_result), std::move(on_error)});
}

void Link::notify(std::string_view method, const Params& params) {
    if (is_open()) json::write_notification(output_.messages.emplace_back(), method, params.text());
}

void Link::probe(std::string_view method, const Params& params) {
    awaited_since_ = now_;
    due_ = PeerTime::max();
    request(method, params, [this, sent = now_](const json::Tree&) {
        if (round_trips_.size() == round_trips_kept) round_trips_.pop_front();
        round_trips_.push_back(now_ - sent);
        awaited_since_.reset();
        due_ = now_ + ping_interval;
        return Status{};
    });
}

Result<void, json::RpcError> Link::heard(const json::ServerMessage& message) {
    if (awaited_since_) awaited_since_ = now_;
    // Taken out first, since a callback may end the connection.
    const auto waiter = waiting_.extract(message.id.value_or(0));
    if (message.error) {
        if (waiter && waiter.mapped().on_error && waiter.mapped().on_error(*message.error))
            return {};
        return *message.error;
    }
    if (!waiter) return {};
    const Status status = waiter.mapped().on_result(*message.body);
    if (!status) return json::RpcError{.message = "unexpected answer: " + status.error().text()};
    return {};
}

PeerOutput Link::flush() {
    if (state_ == State::waiting && now_ >= due_) {
        state_ = State::opening;
        awaited_since_ = now_;
        output_.connect = true;
    } else if (is_open() && now_ >= due_) {
        probe("ping", {});
    }
    output_.wake_at = next_deadline();
    return std::exchange(output_, {});
}

PeerTime Link::next_deadline() const {
    if (state_ == State::shut) return PeerTime::max();
    return awaited_since_ ? *awaited_since_ + timeout_ : due_;
}

}  // namespace bitstep::peer
