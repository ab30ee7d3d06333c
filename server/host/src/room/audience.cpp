#include "room/audience.hpp"

#include <utility>

#include "session/session.hpp"

namespace bitstep::host {

Message report_message(std::string_view world_name, const Moment& moment, const View& view,
                       std::size_t size_hint) {
    const bool has_frame = view.frames && !moment.report.closed;
    std::string text;
    text.reserve(size_hint + size_hint / 8);
    // The envelope is written in place, which saves copying the report into it.
    text += R"({"jsonrpc":"2.0","method":"report","params":)";
    json::write_report(text, moment.report, moment.hash,
                       {.actors = view.state && moment.is_whole ? &moment.world : nullptr,
                        .frame = has_frame ? &moment.frame : nullptr,
                        .filter = view.filter ? &*view.filter : nullptr,
                        .events = view.events,
                        .world = world_name});
    text += '}';
    return std::make_shared<const std::string>(std::move(text));
}

std::shared_ptr<Subscription> Audience::add(std::shared_ptr<Session> session, const View& view,
                                            Tick from_tick) {
    remove(*session);
    auto subscription = std::make_shared<Subscription>(Subscription{
        .session = std::move(session), .feed = feed_for(view), .next_tick = from_tick});
    subscriptions_.push_back(subscription);
    return subscription;
}

std::shared_ptr<Feed> Audience::feed_for(const View& view) const {
    for (const auto& subscription : subscriptions_) {
        if (subscription->feed->view == view) return subscription->feed;
    }
    return std::make_shared<Feed>(Feed{.view = view});
}

void Audience::remove(const Session& session) {
    Subscription* const found = find(session);
    if (found == nullptr) return;
    found->phase = Subscription::Phase::over;
    std::erase_if(subscriptions_, [found](const auto& each) { return each.get() == found; });
}

Subscription* Audience::find(const Session& session) const {
    for (const auto& subscription : subscriptions_) {
        if (subscription->session.get() == &session) return subscription.get();
    }
    return nullptr;
}

void Audience::publish(const Moment& moment) {
    const auto is_live = [](const std::shared_ptr<Subscription>& subscription) {
        return subscription->phase == Subscription::Phase::live;
    };
    for (const auto& subscription : subscriptions_) {
        const bool is_due = moment.report.tick >= subscription->next_tick || moment.report.closed;
        if (!is_live(subscription) || !is_due) continue;
        const Outcome<void> sent = within_memory([&] { send(*subscription, moment); });
        // Its stream would have a gap.
        if (!sent) subscription->session->close(sent.error());
    }
    for (const auto& subscription : subscriptions_) subscription->feed->current.reset();
    if (moment.report.closed) std::erase_if(subscriptions_, is_live);
}

void Audience::send(const Subscription& subscription, const Moment& moment) const {
    Feed& feed = *subscription.feed;
    if (!feed.current) {
        feed.current = report_message(world_name_, moment, feed.view, feed.last_size);
        feed.last_size = feed.current->size();
    }
    subscription.session->stream(feed.current);
    subscription.session->flush();
}

void Audience::notify(std::string_view method, std::string_view params) const {
    for (const auto& subscription : subscriptions_) subscription->session->notify(method, params);
}

}  // namespace bitstep::host
