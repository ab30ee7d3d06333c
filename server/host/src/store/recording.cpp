#include "store/recording.hpp"

#include <new>
#include <utility>

#include "context.hpp"
#include "store/file_source.hpp"

namespace bitstep::host {
namespace {

/// Copies what follows the replay's last whole record to where an operator can look at it.
Status keep_junk(Context& context, std::string_view world_name, File& replay,
                 const ReplayMark& end) {
    const Result<std::uint64_t> size = replay.size();
    if (!size) return size.error();
    Bytes junk(static_cast<std::size_t>(*size - end.offset));
    if (const auto read = replay.read(end.offset, junk); !read) return read.error();
    const std::string path = context.folder.new_tail_path(world_name);
    if (Status kept = context.folder.replace(path, junk); !kept) return kept;
    context.log.warning(
        "the replay of world '{}' has {} bytes of junk after tick {}, which are moved to {}",
        world_name, junk.size(), end.tick, path);
    return {};
}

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

Recording::Recording(Context& context, std::string path, std::unique_ptr<File> file,
                     Tick first_tick)
    : context_(context), path_(std::move(path)), file_(std::move(file)), first_tick_(first_tick) {}

Result<Recording::Owner> Recording::start(Context& context, std::string_view world_name,
                                          World world) {
    const std::string path = context.folder.new_replay_path(world_name);
    context.folder.mark_in_use(path, true);
    auto file = context.folder.open_file(path, OpenMode::create);
    if (!file) {
        context.folder.mark_in_use(path, false);
        return file.error();
    }
    auto recording = std::make_unique<Recording>(context, path, *std::move(file), world.tick());
    auto match = Match::record(std::move(world), *recording);
    Status status = match ? recording->sync() : match.error();
    if (status) status = context.folder.sync_name(path);
    if (!status) {
        recording->discard();
        return status.error();
    }
    recording->match_ = *std::move(match);
    return recording;
}

Result<Recording::Owner> Recording::resume(Context& context, std::string_view world_name,
                                           const std::string& path) {
    auto file = context.folder.open_file(path, OpenMode::append);
    if (!file) return file.error();
    auto recovery = recover(FileSource{**file}, context.games);
    if (!recovery) return Error{recovery.error().message, path};
    // The last server may have been killed before its last sync.
    if (const Status synced = (*file)->sync(); !synced) return Error{synced.error().message, path};
    if (recovery->closed) return Owner{};
    if (recovery->needs_new_replay) return start(context, world_name, std::move(recovery->world));

    if (recovery->ends_in_junk) {
        const Status kept = keep_junk(context, world_name, **file, recovery->end);
        if (!kept) return Error{"cannot keep its torn tail: " + kept.error().text(), path};
    }
    if (const Status cut = (*file)->truncate(recovery->end.offset); !cut) {
        return Error{cut.error().message, path};
    }
    auto recording =
        std::make_unique<Recording>(context, path, *std::move(file), recovery->info.start_tick);
    recording->match_ = Match::resume(*std::move(recovery), *recording);
    context.folder.mark_in_use(path, true);
    return recording;
}

Status Recording::step(const Frame& frame) {
    return stopping_without_memory(*match_, [&] { return match_->step(frame); });
}

Status Recording::keyframe() {
    return stopping_without_memory(*match_, [this] { return match_->keyframe(); });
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
    context_.folder.mark_in_use(path_, false);
}

}  // namespace bitstep::host
