#include "room/catch_up.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "context.hpp"
#include "room/room.hpp"
#include "session/session.hpp"

namespace bitstep::host {
namespace {

/// A worker writes at most this much before the reports are sent.
constexpr std::size_t batch_ticks_max = 256;
constexpr std::size_t batch_bytes_max = 256 * kibibyte;
/// The owner's last few ticks are played on the room's strand, where a manual world cannot run
/// further ahead.
constexpr Tick final_ticks_max = 4;

/// What a worker needs of the room, copied on the room's strand.
struct RoomReplay {
    std::string path;
    Tick last_tick = 0;
    std::size_t world_bytes = 0;
};

using Reports = RpcResult<std::vector<Message>>;

RpcResult<void> open_cursor(HostContext& context, Subscription& subscription,
                            const RoomReplay& replay) {
    if (subscription.cursor) return {};
    RpcResult<MemoryLease> lease = subscription.session->reserve(replay.world_bytes);
    if (!lease) return lease.error();
    auto cursor = ReplayCursor::open(context, replay.path, *std::move(lease));
    if (!cursor) return cursor.error();
    subscription.cursor = *std::move(cursor);
    return {};
}

/// Works for one time slice, which a long seek can use up before any report is written.
Reports write_reports(const Room& room, Subscription& subscription, const RoomReplay& replay) {
    HostContext& context = room.context();
    if (const RpcResult<void> opened = open_cursor(context, subscription, replay); !opened) {
        return opened.error();
    }
    // A batch must not by itself get the subscriber cut off.
    const std::size_t bytes_max =
        std::min(batch_bytes_max, context.settings.unsent_bytes_max / 4 + 1);
    const Instant deadline = context.runtime.now() + work_slice;
    std::vector<Message> reports;
    std::size_t bytes = 0;
    for (Tick tick = subscription.next_tick; tick <= replay.last_tick; ++tick) {
        const RpcResult<bool> arrived = subscription.cursor->advance(tick, deadline);
        if (!arrived) return arrived.error();
        if (!*arrived) break;
        const RpcResult<TickView> view = subscription.cursor->seek(tick);
        if (!view) return view.error();
        const std::size_t size_hint = reports.empty() ? 0 : reports.back()->size();
        reports.push_back(report_message(room.name(), *view, subscription.feed->format, size_hint));
        bytes += reports.back()->size();
        if (reports.size() == batch_ticks_max || bytes >= bytes_max) break;
        if (context.runtime.now() >= deadline) break;
    }
    return reports;
}

void deliver(const std::shared_ptr<Room>& room, const std::shared_ptr<Subscription>& subscription,
             const Reports& reports) {
    if (subscription->phase == Subscription::Phase::over) return;
    Session& session = *subscription->session;
    if (!reports) {
        const Refusal& cause = reports.error();
        room->context().log.incident(Incident::read_failed, "cannot send {} its reports: {}",
                                     session.address(), cause.message);
        return session.close(refusal(cause.reason == "limit" ? "limit" : "read_failed",
                                     "cannot read the past: {}", cause.message));
    }
    for (const Message& report : *reports) session.stream(report);
    // Writing a large batch to a socket would take time from the ticks.
    subscription->has_priority ? session.flush() : session.flush_later();
    subscription->next_tick += reports->size();
    if (!reports->empty()) subscription->feed->last_size = reports->back()->size();
    catch_up(room, subscription);
}

void finish_catching_up(Room& room, Subscription& subscription) {
    if (room.is_running() && !room.subscribers().can_go_live(subscription)) {
        subscription.phase = Subscription::Phase::awaiting_tick;
    } else {
        subscription.cursor.reset();
        subscription.phase = Subscription::Phase::live;
    }
    // The closing report ends the subscription.
    const std::shared_ptr<Session> session = subscription.session;
    const Task waiting = std::exchange(subscription.when_caught_up, nullptr);
    if (!room.is_running()) room.publish_closing();
    if (room.is_gone()) session->end_reports();
    if (waiting) waiting();
}

}  // namespace

void catch_up(const std::shared_ptr<Room>& room,
              const std::shared_ptr<Subscription>& subscription) {
    Session& session = *subscription->session;
    if (subscription->phase == Subscription::Phase::over || session.is_gone()) return;
    if (subscription->next_tick > room->tick()) return finish_catching_up(*room, *subscription);
    if (session.is_congested()) {
        return session.when_drained([room, subscription] {
            room->post([room, subscription] { catch_up(room, subscription); });
        });
    }
    if (std::exchange(subscription->cursor_resume_count, room->resume_count()) !=
        room->resume_count()) {
        subscription->cursor.reset();
    }
    const RoomReplay replay{room->replay_path(), room->tick(), room->world_bytes()};
    const auto write = [room, replay](Subscription& behind) {
        return within_memory([&] { return write_reports(*room, behind, replay); });
    };
    const bool has_sought =
        subscription->cursor && subscription->cursor->is_just_before(subscription->next_tick);
    if (session.is_owner() && subscription->has_priority && has_sought &&
        replay.last_tick - subscription->next_tick < final_ticks_max) {
        return deliver(room, subscription, write(*subscription));
    }
    // Only the room keeps a subscription, so one that is replaced meanwhile costs no work.
    session.post_work([room, write, weak = std::weak_ptr{subscription}] {
        const auto wanted = weak.lock();
        if (!wanted || wanted->session->is_gone()) return;
        room->post([room, wanted, reports = write(*wanted)] { deliver(room, wanted, reports); });
    });
}

}  // namespace bitstep::host
