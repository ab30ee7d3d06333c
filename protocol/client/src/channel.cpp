#include "channel.hpp"

#include <utility>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_rpc.hpp"
#include "bitstep/internal/waiting.hpp"

namespace bitstep::client {
namespace {

constexpr std::size_t untaken_max = 200'000;

template <class T>
T take_first(std::deque<T>& queue) {
    T first = std::move(queue.front());
    queue.pop_front();
    return first;
}

}  // namespace

Channel::Channel(const Address& address, Client::Duration timeout)
    : name_(address.host + ":" + address.port), timeout_(timeout) {
    socket_.emplace(loop_, address, static_cast<LineListener&>(*this));
}

Answer<json::Document> Channel::call(std::string_view method, std::string_view params) {
    if (broken_) return *broken_;
    std::string request;
    json::write_request(request, ++last_id_, method, params);
    answer_.reset();
    socket_->send(request);
    socket_->flush();
    const Answer<void> waited = wait_until([this] { return answer_.has_value(); }, timeout_,
                                           "answer to " + std::string{method});
    if (!waited) return waited.error();
    return *std::exchange(answer_, std::nullopt);
}

Answer<json::Document> Channel::next_report(Client::Duration wait) {
    const Answer<void> waited = wait_until([this] { return !reports_.empty(); }, wait, "report");
    if (!waited) return waited.error();
    return take_first(reports_);
}

Answer<Client::Notification> Channel::next_notification(Client::Duration wait) {
    const Answer<void> waited =
        wait_until([this] { return !notifications_.empty(); }, wait, "notification");
    if (!waited) return waited.error();
    return take_first(notifications_);
}

Answer<void> Channel::wait_until(const std::function<bool()>& done, Client::Duration wait,
                                 std::string_view what) {
    const Clock::time_point deadline = Clock::now() + internal::bounded_wait(wait);
    for (bool expired = false; !done(); expired = Clock::now() >= deadline) {
        if (broken_) return *broken_;
        if (expired) {
            return ClientError{"timeout", name_ + ": no " + std::string{what} + " within " +
                                              std::to_string(wait.count()) + " ms"};
        }
        loop_.turn(deadline);
    }
    return {};
}

void Channel::on_line(std::string_view line) {
    const Result<json::Document> document = json::parse(line);
    if (!document) return give_up("bad_answer", "not JSON: " + document.error().text());
    const Result<json::ServerMessage> message = json::read_server_message(**document);
    if (!message) return give_up("bad_answer", "not JSON-RPC: " + message.error().text());

    if (message->method == "heartbeat") return;
    if (message->method == "closing")
        json::ObjectReader{*message->body}.optional("message", farewell_);
    if (message->method == "report") {
        reports_.emplace_back(*document, message->body);
    } else if (!message->method.empty()) {
        notifications_.push_back({message->method, json::dump(*message->body)});
    } else if (message->id.value_or(last_id_) != last_id_) {
        return;  // Its call has timed out.
    } else if (message->error) {
        answer_ = ClientError{message->error->reason, message->error->message};
    } else {
        answer_ = json::Document{*document, message->body};
    }
    if (reports_.size() + notifications_.size() > untaken_max) {
        give_up("disconnected", std::to_string(untaken_max) + " notifications were not taken");
    }
}

void Channel::on_close(std::string_view cause) {
    give_up("disconnected", farewell_.empty() ? cause : farewell_);
}

void Channel::give_up(std::string reason, std::string_view cause) {
    broken_ = ClientError{std::move(reason), name_ + ": " + std::string{cause}};
    socket_.reset();
}

}  // namespace bitstep::client
