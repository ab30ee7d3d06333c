#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/event_filter.hpp"
#include "bitstep/host/connection.hpp"
#include "store/archive.hpp"

namespace bitstep::host {

class Session;

/// What a subscriber wants in its reports.
struct View {
    bool events = true;
    bool state = false;
    bool frames = false;
    std::optional<EventFilter> filter;

    bool operator==(const View&) const = default;
};

/// The `report` notification of a moment. It starts with room for `size_hint` bytes.
[[nodiscard]] Message report_message(std::string_view world_name, const Moment& moment,
                                     const View& view, std::size_t size_hint);

/// The reports of all the subscribers who have the same view, written once.
struct Feed {
    const View view;
    Message current;
    std::size_t last_size = 0;
};

struct Subscription {
    enum class Phase : std::uint8_t { catching_up, live, over };

    std::shared_ptr<Session> session;
    std::shared_ptr<Feed> feed;
    /// The first tick that it has not been sent, until it is live.
    Tick next_tick = 0;
    Phase phase = Phase::catching_up;
    /// While it catches up: the replay, and a request of its session that waits for the end.
    std::unique_ptr<Archive> archive;
    Task when_caught_up;
};

/// A world's subscribers.
class Audience {
public:
    explicit Audience(std::string world_name) : world_name_(std::move(world_name)) {}

    /// Replaces the session's subscription with one that has yet to catch up.
    std::shared_ptr<Subscription> add(std::shared_ptr<Session> session, const View& view,
                                      Tick from_tick);
    void remove(const Session& session);
    [[nodiscard]] Subscription* find(const Session& session) const;
    [[nodiscard]] std::size_t size() const { return subscriptions_.size(); }

    /// Sends a report to the live subscribers. A closing report ends their subscriptions.
    void publish(const Moment& moment);
    void notify(std::string_view method, std::string_view params) const;

private:
    [[nodiscard]] std::shared_ptr<Feed> feed_for(const View& view) const;
    void send(const Subscription& subscription, const Moment& moment) const;

    const std::string world_name_;
    std::vector<std::shared_ptr<Subscription>> subscriptions_;
};

}  // namespace bitstep::host
