// A session's life, and what it sends. turns.cpp has the order of its requests.
#include "session/session.hpp"

#include <algorithm>
#include <utility>

#include "context.hpp"
#include "room/room.hpp"

namespace bitstep::host {

Session::Session(Context& context, std::shared_ptr<Connection> connection,
                 const ConnectionInfo& info)
    : context_(context),
      connection_(std::move(connection)),
      address_(info.address),
      one_shot_(info.one_shot),
      executor_(context.runtime.make_executor(Lane::ticks)),
      work_executor_(context.runtime.make_executor(Lane::work)),
      role_(context.settings.token.empty() ? Role::owner : Role::stranger) {
    scratch_.grant.role = role_;
}

void Session::open(std::string_view token) {
    const Outcome<std::uint64_t> number = context_.sessions.add(shared_from_this());
    if (!number) return close(number.error());
    number_ = *number;

    // A wrong one leaves a stranger, whose first request is refused.
    if (!token.empty()) (void)authenticate(token);
    if (role_ == Role::stranger) {
        executor_->post([self = shared_from_this()] { self->await_hello(); });
    }
}

void Session::await_hello() {
    hello_alarm_ = executor_->make_alarm();
    const Instant deadline = context_.runtime.now() + context_.settings.hello_timeout;
    hello_alarm_->set(deadline, [weak = weak_from_this()] {
        const auto self = weak.lock();
        if (self && self->role_ == Role::stranger) {
            self->close(refusal("hello_timeout", "no hello with a token or ticket came in time"));
        }
    });
}

Outcome<void> Session::authenticate(std::string_view token) {
    auto grant = host::authenticate(token, context_.settings.token, context_.runtime.unix_time());
    if (!grant) return grant.error();
    scratch_.grant = *std::move(grant);
    role_ = scratch_.grant.role;
    return {};
}

std::size_t Session::message_bytes_max() const {
    const Settings& settings = context_.settings;
    return role_ == Role::owner ? settings.owner_message_bytes_max
                                : settings.guest_message_bytes_max;
}

void Session::send(Message message) {
    context_.counters.bytes_sent.add(message->size());
    connection_->send(std::move(message));
}

void Session::send_answer(std::string text) {
    answer_bytes_ = text.size();
    bytes_after_answer_ = 0;
    send(std::make_shared<const std::string>(std::move(text)));
    flush();
}

std::size_t Session::unsent_stream_bytes() const {
    const std::size_t unsent = connection_->unsent_bytes();
    const std::size_t up_to_answer = unsent - std::min(unsent, bytes_after_answer_.load());
    return unsent - std::min(up_to_answer, answer_bytes_.load());
}

void Session::stream(const Message& report) {
    if (gone_) return;
    const std::size_t limit = context_.settings.unsent_bytes_max;
    if (unsent_stream_bytes() <= limit) {
        bytes_after_answer_ += report->size();
        return send(report);
    }

    context_.counters.slow_readers_cut.add();
    context_.log.warning("cut off {}, which left over {} bytes unread", address_, limit);
    close(refusal("too_slow", "over {} bytes are unread: subscribe again with from_tick", limit));
}

void Session::notify(std::string_view method, std::string_view params) {
    if (one_shot_) return;
    std::string text;
    json::write_notification(text, method, params);
    stream(std::make_shared<const std::string>(std::move(text)));
    flush();
}

bool Session::is_congested() const {
    // Well below the cut-off, which the reports of other worlds could otherwise reach.
    return connection_->unsent_bytes() > context_.settings.unsent_bytes_max / 4;
}

void Session::when_drained(Task task) {
    flush();
    connection_->when_drained(std::move(task));
}

void Session::probe() {
    constexpr std::chrono::milliseconds probe_interval{20};
    if (const std::scoped_lock lock{mutex_}; reading_ && !input_ended_) return;
    const Instant now = context_.runtime.now();
    if (next_probe_ && now < *next_probe_) return;
    if (next_probe_) notify("heartbeat", "{}");
    next_probe_ = now + probe_interval;
}

void Session::attach(const std::shared_ptr<Room>& room) {
    const std::scoped_lock lock{mutex_};
    if (gone_) return room->post_departure(shared_from_this());
    std::erase_if(rooms_, [&room](const std::weak_ptr<Room>& known) {
        return known.expired() || (!known.owner_before(room) && !room.owner_before(known));
    });
    rooms_.push_back(room);
}

void Session::close(const Refusal& cause) {
    if (!let_go()) return;
    std::string text;
    if (one_shot_) {
        json::write_error(text, "null", cause);
    } else {
        json::write_notification(
            text, "closing",
            Object{}.field("reason", cause.reason).field("message", cause.message).text());
    }
    send(std::make_shared<const std::string>(std::move(text)));
    connection_->close();
}

void Session::disconnected() {
    let_go();
    context_.sessions.remove(number_);
}

bool Session::let_go() {
    std::vector<std::weak_ptr<Room>> rooms;
    {
        const std::scoped_lock lock{mutex_};
        if (gone_.exchange(true)) return false;
        backlog_.clear();
        rooms.swap(rooms_);
    }
    for (const std::weak_ptr<Room>& known : rooms) {
        if (const auto room = known.lock()) room->post_departure(shared_from_this());
    }
    return true;
}

}  // namespace bitstep::host
