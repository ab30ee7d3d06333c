// How a room resumes its world: at the server's start, and after a shortage has stopped the world.
#include <algorithm>
#include <utility>

#include "context.hpp"
#include "room/opening.hpp"
#include "room/room.hpp"

namespace bitstep::host {

void Room::post_resume() {
    is_resuming_ = true;
    post([self = shared_from_this()] { self->attempt_resume(); });
}

void Room::after_resuming(Task task) {
    is_resuming_ ? after_resuming_.push_back(std::move(task)) : task();
}

void Room::attempt_resume() {
    // A world that would stop again at its next keyframe should not go on yet.
    const std::size_t probe_bytes =
        has_world() ? 64 * kibibyte + std::min(recording_->snapshot_bytes(), 16 * mebibyte) : 0;
    Task attempt = [self = shared_from_this(), replay = has_world() ? replay_path() : "",
                    probe_bytes] {
        const Instant start = self->context_.runtime.now();
        const auto outcome = std::make_shared<Result<RecoveredWorld, RecoveryError>>(
            self->recover(replay, probe_bytes));
        const Duration cost = self->context_.runtime.now() - start;
        self->post([self, outcome, cost] { self->end_attempt(*outcome, cost); });
    };
    // Through the disk's strand, so that the room's earlier writes have ended.
    post_to_disk([&workers = context_.recovery_workers, attempt = std::move(attempt)] {
        workers.post({nullptr, attempt});
    });
    is_resuming_ = true;
    next_resume_time_ = Instant::max();
}

Result<RecoveredWorld, RecoveryError> Room::recover(const std::string& replay,
                                                    std::size_t probe_bytes) {
    if (context_.rooms.is_stopping()) return RecoveryError{shutdown_refusal().message};
    if (!replay.empty()) {
        const Status has_room =
            status_within_memory([&] { return probe_free_space(context_, replay, probe_bytes); });
        if (!has_room) return RecoveryError{has_room.error().text()};
    }
    return recover_world(context_, name_);
}

void Room::end_attempt(Result<RecoveredWorld, RecoveryError>& outcome, Duration cost) {
    const bool was_first = phase_ == Phase::loading;
    is_resuming_ = false;
    resume_cost_ = cost;
    if (was_first) phase_ = Phase::stopped;

    if (!outcome) {
        fail_to_resume(outcome.error());
    } else if (!outcome->recording) {
        if (!has_world()) abandon_files(false, [](const Status&) {});
    } else if (within_memory([&] { open(outcome->file, std::move(outcome->recording)); })) {
        ++resume_count_;
        if (kicks_ != outcome->file.kicks) store_seats([](const Status&) {});
        context_.log.info("resumed world '{}' at tick {}: {}", name_, tick_, replay_path());
        post_to_disk([self = shared_from_this()] {
            self->context_.replays.release_name(self->name_);
            self->context_.replays.prune();
        });
    } else if (!is_running()) {
        fail_to_resume({"the server is out of memory"});
    }
    for (const Task& task : std::exchange(after_resuming_, {})) task();
    if (was_first) context_.rooms.count_resumed();
    if (!is_gone()) set_alarm();
}

void Room::fail_to_resume(const RecoveryError& error) {
    const bool is_news = std::exchange(resume_error_, error.message).view() != error.message;
    if (error.is_temporary) {
        schedule_resume();
        if (is_news && !context_.rooms.is_stopping()) {
            context_.log.incident(Incident::resume_failed,
                                  "world '{}' cannot resume yet, and will be tried again: {}",
                                  name_, error.message);
        }
        return update_status();
    }
    context_.log.error("world '{}' cannot resume: {}", name_, error.message);
    // A world that is in memory stays listed, so that it can still be saved.
    if (!has_world()) abandon_files(true, [](const Status&) {});
}

void Room::schedule_resume() {
    using namespace std::chrono_literals;
    // Attempts then take at most a tenth of a worker, unless one takes many seconds.
    next_resume_time_ = context_.runtime.now() + std::clamp<Duration>(10 * resume_cost_, 1s, 30s);
}

void Room::abandon_files(bool sets_aside, const Completion& done) {
    mark_gone();
    post_to_disk([self = shared_from_this(), sets_aside, done] {
        HostContext& context = self->context_;
        const Status status = sets_aside
                                  ? set_world_aside(context, self->name_)
                                  : context.folder.remove(DataFolder::world_path(self->name_));
        if (status) context.replays.release_name(self->name_);
        context.rooms.release(self->name_);
        done(status);
    });
}

}  // namespace bitstep::host
