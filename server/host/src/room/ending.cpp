// The ways in which a room ends: a fault, a failing disk, closing, and the server's shutdown.
#include <utility>

#include "context.hpp"
#include "room/room.hpp"
#include "session/session.hpp"

namespace bitstep::host {

Outcome<void> Room::check_running() const {
    if (is_running()) return {};
    if (is_gone()) return refusal("unknown_world", "world '{}' has been closed", name());
    const std::string_view cause = world().fault().view();
    if (phase_ == Phase::faulted) {
        return refusal("world_faulted", "world '{}' has faulted: {}", name(), cause);
    }
    return refusal("world_stopped", "world '{}' has stopped: {}", name(), cause);
}

void Room::publish_closing() {
    // A shutdown does not close the match.
    if (!recording_->match().closed()) return;
    audience_.publish(moment());
    touch();
    show_standing();
    if (!is_gone()) set_alarm();
}

bool Room::end_match() {
    // Closing runs the game's handlers, so the watchdog covers it.
    board_.begin_tick(context_.runtime.now());
    const bool is_whole = recording_->close().ok();
    board_.end_tick(tick(), hash());
    phase_ = is_whole ? Phase::faulted : Phase::stopped;

    const std::string notice = Object{}
                                   .field("world", name())
                                   .field("tick", tick())
                                   .unless_empty("fault", world().fault().view())
                                   .text();
    for (const Tenant& tenant : std::exchange(seats_.tenants(), {})) {
        if (tenant.session && audience_.find(*tenant.session) == nullptr) {
            tenant.session->notify("world_closed", notice);
        }
    }
    commands_.clear();
    if (!is_whole) {
        context_.counters.disk_failures.add();
        context_.log.error(
            "world '{}' stopped at tick {}, from where the next start resumes it: {}", name(),
            tick(), world().fault().view());
    }
    return is_whole;
}

void Room::halt() {
    const bool is_whole = end_match();
    publish_closing();
    if (is_whole) {
        context_.counters.faults.add();
        context_.log.error("world '{}' faulted after tick {}: {}", name(), tick(),
                           world().fault().view());
    }
    post_to_disk([self = shared_from_this(), is_whole] {
        // If either fails, `world_close` or the shutdown tries again.
        (void)(is_whole ? self->retire_files(true) : self->recording_->sync());
    });
}

Status Room::retire_files(bool is_whole) {
    Status status = recording_->sync();
    // A world that its disk stopped is given up, however little that disk can still do.
    if ((status || !is_whole) && has_world_file_) {
        status = context_.folder.remove(DataFolder::world_path(name()));
        has_world_file_ = !status;
    }
    if (!status) {
        context_.counters.disk_failures.add();
        context_.log.error("cannot close world '{}': {}", name(), status.error().text());
    }
    return status;
}

void Room::close(const Completion& done) {
    if (is_running() && !end_match()) {
        publish_closing();
        return done(Error{check_running().error().message});
    }
    const bool is_whole = phase_ != Phase::stopped;
    phase_ = Phase::gone;
    publish_closing();
    context_.log.info("closed world '{}' at tick {}: {}", name(), tick(), replay_path());

    post_to_disk([self = shared_from_this(), is_whole, done] {
        Context& context = self->context_;
        const Status status = self->retire_files(is_whole);
        // Pruned while it is still in use, so that its closer finds the path that it is given.
        context.folder.prune_replays();
        context.folder.mark_in_use(self->replay_path(), false);
        context.rooms.release(self->name());
        done(status);
    });
}

void Room::post_suspension() {
    post([self = shared_from_this()] {
        if (self->is_gone()) return;
        const Status written = self->is_running() ? self->recording_->keyframe() : Status{};
        self->phase_ = Phase::gone;
        self->post_to_disk([self, written] {
            for (const Status& status : {written, self->recording_->sync()}) {
                if (status) continue;
                self->context_.log.error("world '{}': {}", self->name(), status.error().text());
            }
            self->context_.rooms.release(self->name());
        });
    });
}

}  // namespace bitstep::host
