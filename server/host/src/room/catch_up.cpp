#include "room/catch_up.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "context.hpp"
#include "room/room.hpp"
#include "session/session.hpp"

namespace bitstep::host {
namespace {

/// One trip to the worker brings at most this much.
constexpr std::size_t trip_ticks_max = 256;
constexpr std::size_t trip_bytes_max = 256 * kibibyte;
/// The last few ticks are played on the room's executor, where the world cannot run further ahead.
constexpr Tick final_ticks_max = 4;

Outcome<std::vector<Message>> read_reports(const Room& room, Subscription& subscription,
                                           Tick last_tick) {
    if (!subscription.archive) {
        auto archive = Archive::open(room.context(), room.replay_path());
        if (!archive) return archive.error();
        subscription.archive = *std::move(archive);
    }
    // A trip must not itself take the subscriber to the point of being cut off.
    const std::size_t bytes_max =
        std::min(trip_bytes_max, room.context().settings.unsent_bytes_max / 4 + 1);
    std::vector<Message> reports;
    std::size_t bytes = 0;
    for (Tick tick = subscription.next_tick;
         tick <= last_tick && reports.size() < trip_ticks_max && bytes < bytes_max; ++tick) {
        const Outcome<Moment> moment = subscription.archive->seek(tick);
        if (!moment) return moment.error();
        const std::size_t size_hint = reports.empty() ? 0 : reports.back()->size();
        reports.push_back(report_message(room.name(), *moment, subscription.feed->view, size_hint));
        bytes += reports.back()->size();
    }
    return reports;
}

/// It touches only what never changes in the room, and so may run on any thread.
Outcome<std::vector<Message>> replay_reports(const Room& room, Subscription& subscription,
                                             Tick last_tick) {
    return within_memory([&] { return read_reports(room, subscription, last_tick); });
}

/// Whether the subscription goes on.
bool deliver(const Room& room, Subscription& subscription,
             const Outcome<std::vector<Message>>& reports) {
    if (subscription.phase == Subscription::Phase::over) return false;
    Session& session = *subscription.session;
    if (!reports) {
        const std::string& cause = reports.error().message;
        room.context().log.error("cannot send {} the past: {}", session.address(), cause);
        session.close(refusal("read_failed", "cannot read the past: {}", cause));
        return false;
    }
    for (const Message& report : *reports) session.stream(report);
    session.flush();
    subscription.next_tick += reports->size();
    return true;
}

/// On a worker.
void make_trip(const std::shared_ptr<Room>& room, const std::shared_ptr<Subscription>& subscription,
               Tick last_tick) {
    room->post([room, subscription, reports = replay_reports(*room, *subscription, last_tick)] {
        if (deliver(*room, *subscription, reports)) catch_up(room, subscription);
    });
}

void go_live(Room& room, Subscription& subscription) {
    subscription.archive.reset();
    subscription.phase = Subscription::Phase::live;
    const Task waiting = std::exchange(subscription.when_caught_up, nullptr);
    if (!room.is_running()) room.publish_closing();
    if (waiting) waiting();
}

}  // namespace

void catch_up(const std::shared_ptr<Room>& room,
              const std::shared_ptr<Subscription>& subscription) {
    Session& session = *subscription->session;
    if (subscription->phase == Subscription::Phase::over || session.is_gone()) return;

    const Tick last_tick = room->tick();
    const Task again = [room, subscription] { catch_up(room, subscription); };
    if (subscription->next_tick > last_tick) return go_live(*room, *subscription);
    if (session.is_congested()) return session.when_drained([room, again] { room->post(again); });

    if (subscription->archive && last_tick - subscription->next_tick < final_ticks_max) {
        if (deliver(*room, *subscription, replay_reports(*room, *subscription, last_tick))) again();
        return;
    }
    // Only the audience keeps a subscription, so one that is replaced meanwhile costs no trip.
    session.post_to_worker([room, weak = std::weak_ptr{subscription}, last_tick] {
        const auto wanted = weak.lock();
        if (wanted && !wanted->session->is_gone()) make_trip(room, wanted, last_tick);
    });
}

}  // namespace bitstep::host
