#include "store/recording.hpp"

#include <new>
#include <utility>

#include "context.hpp"
#include "store/paths.hpp"

namespace bitstep::host {
namespace {

/// The most simulation that crash recovery or a seek should need.
constexpr std::chrono::seconds keyframe_tick_time{1};
/// Keyframes take at most this part of a world's time.
constexpr int keyframe_time_divisor = 10;

template <class Work>
Status stopping_without_memory(Match& match, const Work& work) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        const Error cause{"the server is out of memory"};
        match.abandon(cause.message);
        return cause;
    }
}

}  // namespace

Recording::Recording(HostContext& context, std::string path, std::unique_ptr<DiskFile> file,
                     Tick first_tick)
    : context_(context), path_(std::move(path)), file_(std::move(file)), first_tick_(first_tick) {}

Result<Recording::Owner> Recording::start(HostContext& context, std::string_view world_name,
                                          World world) {
    const std::string path = context.folder.new_replay_path(world_name);
    const std::string temporary = path + std::string{temporary_ending};
    auto file = context.folder.open_file(temporary, OpenMode::create);
    if (!file) return file.error();
    auto recording = std::make_unique<Recording>(context, path, *std::move(file), world.tick());
    recording->size_ = std::make_shared<std::atomic<std::uint64_t>>(0);
    auto match = Match::record(std::move(world), *recording);
    Status status = match ? recording->sync() : match.error();
    if (status) {
        recording->size_ = context.replays.open(path, *recording->size_);
        status = context.folder.rename(temporary, path);
    }
    if (!status) {
        context.replays.forget(path);
        // If this fails too, the next start removes the file.
        (void)context.folder.remove(temporary);
        return status.error();
    }
    if (const Status named = context.folder.sync_name(path); !named) {
        recording->discard();
        return named.error();
    }
    recording->match_ = *std::move(match);
    return recording;
}

Recording::Owner Recording::resume(HostContext& context, std::string path,
                                   std::unique_ptr<DiskFile> file, Recovery recovery) {
    auto recording = std::make_unique<Recording>(context, std::move(path), std::move(file),
                                                 recovery.info.start_tick);
    const std::uint64_t size = recovery.end.offset;
    // What the ticks since the last keyframe cost is unknown, so a large world soon gets another.
    const bool is_large = recovery.world.actor_count() > small_world_actors;
    if (is_large) recording->tick_time_ = keyframe_tick_time;
    recording->match_ = Match::resume(std::move(recovery), *recording);
    recording->size_ = context.replays.open(recording->path_, size);
    return recording;
}

bool Recording::is_keyframe_due() const {
    return tick_time_ >=
           std::max<Duration>(keyframe_tick_time, keyframe_time_ * keyframe_time_divisor);
}

Status Recording::step(const Frame& frame) {
    if (is_keyframe_due()) {
        if (Status written = keyframe(); !written) return written;
    }
    const Instant start = context_.runtime.now();
    Status stepped = stopping_without_memory(*match_, [&] { return match_->step(frame); });
    // The match writes keyframes of its own, just before a tick.
    if (match_->keyframe_tick() + 1 == frame.tick) tick_time_ = {};
    tick_time_ += context_.runtime.now() - start;
    return stepped;
}

Status Recording::keyframe() {
    const Instant start = context_.runtime.now();
    Status written = stopping_without_memory(*match_, [this] { return match_->keyframe(); });
    keyframe_time_ = context_.runtime.now() - start;
    tick_time_ = {};
    return written;
}

Status Recording::close() {
    const auto close_match = [this] { return match_->close(); };
    const Status closed = stopping_without_memory(*match_, close_match);
    // Once it is stopped, it closes with next to no memory.
    return match_->closed() ? closed : stopping_without_memory(*match_, close_match);
}

Status Recording::write(std::span<const std::byte> bytes) {
    if (const Status written = file_->append(bytes); !written) {
        return Error{"the disk failed a write: " + written.error().message, path_};
    }
    size_->fetch_add(bytes.size(), std::memory_order_relaxed);
    context_.counters.bytes_recorded.add(bytes.size());
    return {};
}

Status Recording::sync() {
    const Status synced = file_->sync();
    return synced ? synced : Error{"the disk failed a sync: " + synced.error().message, path_};
}

void Recording::discard() {
    if (const Status removed = context_.folder.remove(path_); !removed) {
        context_.log.warning("cannot remove {}", removed.error().text());
    }
    context_.replays.forget(path_);
}

}  // namespace bitstep::host
