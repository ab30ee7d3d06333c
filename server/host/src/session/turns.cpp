// How a session's requests take turns.
#include <algorithm>
#include <utility>

#include "bitstep/internal/plain_text.hpp"
#include "context.hpp"
#include "methods/dispatch.hpp"
#include "session/session.hpp"

namespace bitstep::host {
namespace {

/// A longer message is parsed on a worker, where it delays no tick.
constexpr std::size_t short_message_bytes = 4 * kibibyte;
/// Reading pauses while more than this waits.
constexpr std::size_t backlog_bytes_max = 256 * kibibyte;
/// A guest may be this far ahead of its steady rate.
constexpr std::chrono::seconds burst_length{1};

std::size_t backlog_cost(const std::optional<std::string>& message) {
    return sizeof(message) + (message ? message->size() : 0);
}

}  // namespace

void Session::receive(std::string_view message) {
    context_.counters.bytes_received.add(message.size());
    if (!one_shot_ && internal::trimmed(message).empty()) return;

    // The common case runs on the transport's thread, with no copy and no hop.
    std::unique_lock lock{mutex_};
    const bool can_start = !turn_is_taken_ && !gone_ && message.size() <= short_message_bytes &&
                           !is_congested() && !throttled_until();
    if (can_start) turn_is_taken_ = true;
    lock.unlock();
    if (can_start) return begin(message);
    enqueue(std::string{message});
}

void Session::receive_oversized() {
    enqueue(std::nullopt);
}

void Session::enqueue(Incoming message) {
    const std::scoped_lock lock{mutex_};
    if (gone_) return;
    backlog_bytes_ += backlog_cost(message);
    backlog_.push_back(std::move(message));
    if (reading_ && backlog_bytes_ > backlog_bytes_max) {
        reading_ = false;
        connection_->set_reading(false);
    }
    if (!std::exchange(turn_is_taken_, true)) schedule_turn();
}

void Session::end_of_input() {
    std::unique_lock lock{mutex_};
    input_ended_ = true;
    if (std::exchange(turn_is_taken_, true)) return;
    lock.unlock();
    pass_turn();
}

void Session::schedule_turn() {
    executor_->post([self = shared_from_this()] { self->take_turn(); });
}

void Session::take_turn() {
    if (gone_) return;
    if (is_congested()) return when_drained([self = shared_from_this()] { self->schedule_turn(); });
    if (const std::optional<Instant> until = throttled_until()) {
        if (!throttle_alarm_) throttle_alarm_ = executor_->make_alarm();
        return throttle_alarm_->set(*until, [weak = weak_from_this()] {
            if (const auto self = weak.lock()) self->take_turn();
        });
    }
    if (!exchange_.is_done()) return run_request();

    Incoming message = pop_backlog();
    if (!message) {
        count_request();
        exchange_.refuse_message(
            {.code = json::rpc_code::invalid_request,
             .reason = "message_too_large",
             .message =
                 fmt::format("the message is over the limit of {} bytes", message_bytes_max())});
        pass_turn();
    } else if (message->size() <= short_message_bytes) {
        begin(*message);
    } else {
        post_to(Lane::work, context_.runtime,
                [self = shared_from_this(), text = *std::move(message)] { self->begin(text); });
    }
}

Session::Incoming Session::pop_backlog() {
    const std::scoped_lock lock{mutex_};
    // Another thread has just closed the connection, so no one gets the answer.
    if (backlog_.empty()) return std::nullopt;
    Incoming message = std::move(backlog_.front());
    backlog_.pop_front();
    backlog_bytes_ -= backlog_cost(message);
    if (!reading_ && backlog_bytes_ <= backlog_bytes_max / 2) {
        reading_ = true;
        connection_->set_reading(true);
    }
    return message;
}

void Session::begin(std::string_view message) {
    exchange_.begin(message);
    if (!exchange_.is_done()) return run_request();
    count_request();
    context_.counters.errors.add();
    pass_turn();
}

void Session::run_request() {
    count_request();
    if (const Outcome<void> request = exchange_.next_request(); !request) {
        return finish(request.error());
    }
    if (const std::size_t limit = context_.settings.unsent_bytes_max;
        exchange_.reply_bytes() > limit) {
        return finish(
            refusal("limit", "the batch's answers are over the limit of {} bytes", limit));
    }
    dispatch(shared_from_this());
}

void Session::finish(const Answer& answer) {
    if (!answer) context_.counters.errors.add();
    ++finished_count_;
    const Outcome<void> added = within_memory([&] { exchange_.answer(answer); });
    // Half an answer cannot be sent.
    if (!added) return close(added.error());
    next_probe_.reset();
    if (exchange_.is_done()) return pass_turn();
    schedule_turn();
}

void Session::pass_turn() {
    if (std::string reply = exchange_.take_reply(); !reply.empty()) {
        send_answer(std::move(reply));
    }
    std::unique_lock lock{mutex_};
    if (!backlog_.empty()) return schedule_turn();
    turn_is_taken_ = false;
    if (!input_ended_) return;
    lock.unlock();
    if (let_go()) connection_->close();
}

std::optional<Instant> Session::throttled_until() const {
    if (role_ == Role::owner) return std::nullopt;
    const Instant allowed = paid_until_ - burst_length;
    return context_.runtime.now() < allowed ? std::optional{allowed} : std::nullopt;
}

void Session::count_request() {
    context_.counters.requests.add();
    if (role_ == Role::owner) return;
    const std::uint32_t rate = std::max(context_.settings.guest_requests_per_second, 1U);
    const Duration cost = Duration{std::chrono::seconds{1}} / rate;
    paid_until_ = std::max(paid_until_, context_.runtime.now()) + cost;
}

}  // namespace bitstep::host
