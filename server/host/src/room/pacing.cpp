// When a room ticks, syncs its replay and does its other timed work. One alarm serves it all.
#include <algorithm>
#include <utility>

#include "context.hpp"
#include "room/room.hpp"
#include "session/session.hpp"

namespace bitstep::host {
namespace {

/// Older hashes are read from the replay.
constexpr std::size_t recent_hashes_max = 2048;
/// A world that is behind runs overdue ticks for this long before it yields. A light world thus
/// keeps its rate even when heavier worlds make it wait long for a thread.
constexpr std::chrono::milliseconds catch_up_slice{4};
constexpr std::chrono::milliseconds lost_alarm_delay{500};

}  // namespace

void Room::wake() {
    const RpcResult<void> done = within_memory([this] {
        if (!is_gone()) do_due_work();
        if (!is_gone()) set_alarm();
    });
    // With no memory, setting the alarm may fail too. The watchdog wakes the room instead.
    if (!done) expected_wake_ = context_.runtime.now();
}

void Room::wake_if_alarm_was_lost(Instant now) {
    Instant expected = expected_wake_;
    if (expected > now - lost_alarm_delay) return;
    if (!expected_wake_.compare_exchange_strong(expected, Instant::max())) return;
    const RpcResult<void> posted = within_memory([this] {
        post([self = shared_from_this()] {
            self->alarm_time_ = Instant::max();
            self->wake();
        });
    });
    if (!posted) expected_wake_ = expected;
}

void Room::do_due_work() {
    if (is_running() && is_inconsistent_)
        recording_->match().abandon("the server is out of memory");
    if (is_running() && recording_->match().faulted()) halt();

    Instant now = context_.runtime.now();
    if (now >= abandon_time()) {
        context_.log.info("world '{}' is abandoned", name_);
        return close([](const Status&) {});
    }
    if (now >= next_resume_time_) attempt_resume();
    if (is_running()) drop_overdue_players(now);
    for (const Instant end = now + catch_up_slice; is_running() && now < end && tick_if_due(now);) {
        now = context_.runtime.now();
    }
    if (is_running() && sync_time_ && now >= *sync_time_ && !is_syncing_) start_sync();
    run_next_read(now);
}

Instant Room::next_due_time() const {
    Instant next = std::min(abandon_time(), next_resume_time_);
    next = std::min(next, next_read_time());
    if (!is_running()) return next;
    if (setup_.pacing != Pacing::manual && !is_waiting_) next = std::min(next, clock_->due());
    if (sync_time_ && !is_syncing_) next = std::min(next, *sync_time_);
    for (const SeatedPlayer& player : seats_->players()) next = std::min(next, drop_time(player));
    return next;
}

void Room::set_alarm() {
    const Instant next = next_due_time();
    // An alarm that comes too early does no harm, and costs less than moving it.
    if (next >= alarm_time_) return;
    expected_wake_ = std::max(next, context_.runtime.now());
    alarm_->set(next, [weak = weak_from_this()] {
        const auto self = weak.lock();
        if (!self) return;
        self->dispatch([self] {
            self->alarm_time_ = Instant::max();
            self->wake();
        });
    });
    alarm_time_ = next;
}

bool Room::tick_if_due(Instant now) {
    if (setup_.pacing == Pacing::manual || now < clock_->due()) return false;
    if (setup_.pacing == Pacing::lockstep && is_waiting_for_players()) {
        is_waiting_ = true;
        if (is_waiting_for_seats()) {
            waiting_for_input_since_.reset();
        } else if (!waiting_for_input_since_) {
            waiting_for_input_since_ = now;
        }
        update_stalls(now);
        return false;
    }
    if (std::exchange(is_waiting_, false)) {
        waiting_for_input_since_.reset();
        update_stalls(now);
        clock_->restart(now);
    }
    context_.counters.tick_lateness.add(now - clock_->due());
    if (const std::uint64_t lost = clock_->advance(now, context_.settings.catch_up_max); lost > 0) {
        context_.counters.ticks_lost.add(lost);
    }
    run_tick(now);
    return true;
}

void Room::step() {
    last_used_ = context_.runtime.now();
    if (is_inconsistent_) return wake();
    run_tick(last_used_);
    set_alarm();
}

void Room::run_tick(Instant now) {
    // An exception leaves this set.
    is_inconsistent_ = true;
    seats_->fill(frame_, world());
    frame_.commands = std::exchange(commands_, {});
    command_bytes_ = 0;

    Match& match = recording_->match();
    shared_status_.begin_tick(now);
    const Status stepped = [this] {
        const CurrentWorld current{name_};
        return recording_->step(frame_);
    }();
    if (stepped) ++tick_;
    shared_status_.end_tick(tick_, hash());
    if (!stepped) {
        // Every part of the frame was checked when it was queued, so this is not expected.
        if (!match.faulted()) match.abandon("its frame was refused: " + stepped.error().text());
        return halt();
    }

    const std::optional<Values>& result = match.report().result;
    if (result) update_status();
    publish();
    if (result) {
        announce("finished", ObjectBuilder{}
                                 .field("world", name_)
                                 .field("tick", tick_)
                                 .field("result", result)
                                 .text());
    }
    if (recent_hashes_.size() == recent_hashes_max) recent_hashes_.pop_front();
    recent_hashes_.push_back(hash());
    if (!sync_time_) sync_time_ = now + context_.settings.sync_interval;
    is_inconsistent_ = false;
    measure_tick(context_.runtime.now() - now);
}

void Room::measure_tick(Duration cost) {
    context_.counters.ticks.add();
    context_.counters.tick_time.add(cost);
    const bool was_overloaded = overload_.is_overloaded();
    const Duration period = Duration{std::chrono::seconds{1}} / world().tick_rate();
    // Subscribers must not be able to make a world count as overloaded.
    overload_.add_tick(cost - subscribers_.budgeted_time(),
                       setup_.pacing == Pacing::manual ? OverloadMeter::allowance_max : period);
    if (overload_.is_overloaded() || !overload_.has_overrun()) {
        strand_.move_to(overload_.is_overloaded() ? Pool::slow_ticks : Pool::ticks);
    }
    if (overload_.is_overloaded() == was_overloaded) return;
    update_status();
    if (was_overloaded) return;
    context_.log.incident(
        Incident::overload,
        "world '{}' is overloaded: tick {} took {} ms, so it runs at a low priority", name_, tick_,
        cost / std::chrono::milliseconds{1});
}

Instant Room::abandon_time() const {
    const Duration timeout = context_.settings.abandon_timeout;
    // A world that a shortage stopped is kept until it can go on.
    if (!has_world() || phase_ == Phase::stopped || timeout == Duration::zero())
        return Instant::max();
    const bool is_attended = subscribers_.size() > 0 || !seats_->players().empty();
    return is_attended ? Instant::max() : last_used_ + timeout;
}

void Room::start_sync() {
    post_to_disk([self = shared_from_this()] {
        const Status synced = self->recording_->sync();
        self->post([self, synced] {
            self->is_syncing_ = false;
            if (!synced && self->is_running()) {
                self->recording_->match().abandon(synced.error().text());
            }
            self->wake();
        });
    });
    sync_time_.reset();
    is_syncing_ = true;
}

}  // namespace bitstep::host
