// When a room ticks, drops a player, syncs its replay and expires. One alarm serves them all.
#include <algorithm>
#include <utility>

#include "context.hpp"
#include "room/room.hpp"
#include "session/session.hpp"

namespace bitstep::host {
namespace {

/// Older hashes are read from the replay.
constexpr std::size_t recent_hashes_max = 2048;

}  // namespace

void Room::wake() {
    if (is_gone()) return;
    if (is_running() && recording_->match().faulted()) halt();

    const Instant now = context_.runtime.now();
    if (now >= abandon_time()) {
        context_.log.info("world '{}' is abandoned", name());
        return close([](const Status&) {});
    }
    if (is_running()) {
        drop_overdue_players(now);
        tick_if_due(now);
    }
    if (is_running() && sync_time_ && now >= *sync_time_ && !is_syncing_) start_sync();
    set_alarm();
}

void Room::set_alarm() {
    Instant next = abandon_time();
    if (is_running()) {
        if (setup_.pacing != Pacing::manual && !is_waiting_) next = std::min(next, clock_.due());
        if (sync_time_ && !is_syncing_) next = std::min(next, *sync_time_);
        for (const Tenant& tenant : seats_.tenants()) next = std::min(next, drop_time(tenant));
    }
    // An alarm that comes too early does no harm, and costs less than moving it.
    if (next >= alarm_time_) return;
    alarm_time_ = next;
    alarm_->set(next, [weak = weak_from_this()] {
        if (const auto self = weak.lock()) {
            self->alarm_time_ = Instant::max();
            self->wake();
        }
    });
}

bool Room::is_gathering() const {
    return setup_.pacing == Pacing::lockstep && setup_.awaits_seats &&
           tick() == setup_.start_tick && !seats_.is_full();
}

bool Room::is_held_up() const {
    const Tick next = tick() + 1;
    return is_gathering() || std::ranges::any_of(seats_.tenants(), [next](const Tenant& tenant) {
               return tenant.holds_up(next);
           });
}

void Room::inputs_changed() {
    if (is_waiting_ && !is_held_up()) wake();
}

void Room::tick_if_due(Instant now) {
    if (setup_.pacing == Pacing::manual || now < clock_.due()) return;
    if (setup_.pacing == Pacing::lockstep && is_held_up()) {
        is_waiting_ = true;
        if (is_gathering()) {
            held_up_since_.reset();
        } else if (!held_up_since_) {
            held_up_since_ = now;
        }
        return;
    }
    held_up_since_.reset();
    if (std::exchange(is_waiting_, false)) clock_.restart(now);
    context_.counters.tick_lateness.add(now - clock_.due());
    if (const std::uint64_t lost = clock_.advance(now, context_.settings.catch_up_max); lost > 0) {
        context_.counters.ticks_lost.add(lost);
    }
    run_tick(now);
}

void Room::step() {
    last_used_ = context_.runtime.now();
    run_tick(last_used_);
    set_alarm();
}

void Room::run_tick(Instant now) {
    seats_.fill(frame_);
    frame_.commands = std::exchange(commands_, {});
    command_bytes_ = 0;

    Match& match = recording_->match();
    board_.begin_tick(now);
    const Status stepped = recording_->step(frame_);
    if (stepped) ++tick_;
    board_.end_tick(tick(), hash());
    if (!stepped) {
        // Every part of the frame was checked when it was queued, so this is not expected.
        if (!match.faulted()) match.abandon("its frame was refused: " + stepped.error().text());
        return halt();
    }

    if (recent_hashes_.size() == recent_hashes_max) recent_hashes_.pop_front();
    recent_hashes_.push_back(hash());
    if (!sync_time_) sync_time_ = now + context_.settings.sync_interval;

    const std::optional<Values>& result = match.report().result;
    if (result) show_standing();
    audience_.publish(moment());
    if (result) {
        announce(
            "finished",
            Object{}.field("world", name()).field("tick", tick()).field("result", result).text());
    }
    context_.counters.ticks.add();
    context_.counters.tick_time.add(context_.runtime.now() - now);
}

Instant Room::drop_time(const Tenant& tenant) const {
    const Duration timeout = context_.settings.seat_timeout;
    Instant time = tenant.session ? Instant::max() : tenant.away_since + timeout;
    if (held_up_since_ && tenant.holds_up(tick() + 1)) {
        time = std::min(time, std::max(*held_up_since_, tenant.seated_since) + timeout);
    }
    return time;
}

void Room::drop_overdue_players(Instant now) {
    const auto is_overdue = [this, now](const Tenant& tenant) { return now >= drop_time(tenant); };
    std::vector<Tenant>& tenants = seats_.tenants();
    if (std::ranges::none_of(tenants, is_overdue)) return;

    // All are picked first, since one leaving can change whom the tick waits for.
    std::vector<std::pair<Seat, const char*>> overdue;
    for (const Tenant& tenant : tenants) {
        if (is_overdue(tenant)) {
            overdue.emplace_back(tenant.seat(), tenant.session ? "timeout" : "disconnected");
        }
    }
    for (const auto& [seat, reason] : overdue) {
        context_.log.warning("world '{}' dropped seat {}: {}", name(), seat, reason);
        context_.counters.players_dropped.add();
        announce("player_dropped", Object{}
                                       .field("world", name())
                                       .field("seat", seat)
                                       .field("reason", reason)
                                       .field("tick", tick() + 1)
                                       .text());
        unseat(seat, reason);
    }
    touch();
    show_standing();
    store_seats([](const Status&) {});
}

Instant Room::abandon_time() const {
    const Duration timeout = context_.settings.abandon_timeout;
    const bool is_attended = audience_.size() > 0 || !seats_.tenants().empty();
    // A world that its disk stopped is kept for the next start.
    const bool is_kept = is_attended || phase_ == Phase::stopped || timeout == Duration::zero();
    return is_kept ? Instant::max() : last_used_ + timeout;
}

void Room::start_sync() {
    sync_time_.reset();
    is_syncing_ = true;
    post_to_disk([self = shared_from_this()] {
        self->post([self, synced = self->recording_->sync()] {
            self->is_syncing_ = false;
            if (!synced && self->is_running())
                self->recording_->match().abandon(synced.error().text());
            self->wake();
        });
    });
}

}  // namespace bitstep::host
