#include "store/recovery.hpp"

#include <new>
#include <utility>

#include "context.hpp"
#include "store/file_source.hpp"

namespace bitstep::host {
namespace {

using namespace std::chrono_literals;

template <class T>
using RecoveryResult = Result<T, RecoveryError>;

RecoveryError temporary(const Error& error, const std::string& path = {}) {
    return {path.empty() ? error.text() : path + ": " + error.text()};
}

RecoveryError recovery_error(const FileError& error, const std::string& path) {
    return {path + ": " + error.message, error.kind == FileError::Kind::io};
}

RecoveryResult<std::unique_ptr<DiskFile>> open_existing(HostContext& context,
                                                        const std::string& path, OpenMode mode) {
    auto file = context.folder.open_file(path, mode);
    if (!file) return RecoveryError{file.error().text(), !context.folder.is_missing(path)};
    return *std::move(file);
}

RecoveryResult<WorldFile> load_world_file(HostContext& context, const std::string& name) {
    const std::string path = DataFolder::world_path(name);
    const auto opened = open_existing(context, path, OpenMode::read);
    if (!opened) return opened.error();
    const Result<Bytes> bytes = read_all(FileSource{**opened});
    if (!bytes) return temporary(bytes.error(), path);
    Result<WorldFile> file = parse_world_file(name, *bytes);
    if (!file) return RecoveryError{path + ": " + file.error().text(), false};
    return *std::move(file);
}

/// Whether this build can be trusted to verify the whole replay, and so may append to it. A game
/// can change without raising its version. So a replay of another build is played from its start,
/// and one that is too long for that counts as different.
RecoveryResult<bool> can_append(HostContext& context, const WorldFile& file,
                                const ByteSource& replay, Tick last_tick) {
    const std::string& build_id = context.settings.build_id;
    const bool is_same_build = !build_id.empty() && file.build_id == build_id;
    // Even the same build may differ, if its game reads a setting. A short check finds most of
    // that.
    const Instant deadline = context.runtime.now() + (is_same_build ? 10ms : 1000ms);
    auto player = Player::open(replay, context.games.finder());
    FileResult<bool> played = player ? FileResult<bool>{true} : player.error();
    while (played && *played && player->world().tick() < last_tick) {
        if (context.runtime.now() > deadline) return is_same_build;
        played = player->next();
    }
    if (played || played.error().kind != FileError::Kind::io) return played.ok();
    return recovery_error(played.error(), file.replay);
}

/// Copies what follows the replay's last complete record to where an operator can look at it.
Status keep_junk(HostContext& context, std::string_view world_name, DiskFile& replay,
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

RecoveryResult<Recording::Owner> append_to_replay(HostContext& context, const WorldFile& file,
                                                  std::unique_ptr<DiskFile> replay,
                                                  Recovery recovery) {
    if (recovery.ends_in_junk) {
        const Status kept = keep_junk(context, file.setup.name, *replay, recovery.end);
        if (!kept)
            return temporary({"cannot keep its torn tail: " + kept.error().text()}, file.replay);
    }
    if (const Status cut = replay->truncate(recovery.end.offset); !cut) {
        return temporary(cut.error(), file.replay);
    }
    // A reader may hold bytes that were just cut off.
    context.folder.next_generation();
    if (file.build_id != context.settings.build_id) {
        WorldFile updated = file;
        updated.build_id = context.settings.build_id;
        if (const Status written = write_world_file(context.folder, updated); !written) {
            return temporary(written.error());
        }
    }
    return Recording::resume(context, file.replay, std::move(replay), std::move(recovery));
}

RecoveryResult<Recording::Owner> start_new_replay(HostContext& context, WorldFile file,
                                                  World world) {
    if (!world.fault().empty()) {
        return RecoveryError{file.replay + ": only the build that faulted can close it", false};
    }
    auto recording = Recording::start(context, file.setup.name, std::move(world));
    if (!recording) return temporary(recording.error());
    const std::string old_replay = std::exchange(file.replay, (*recording)->path());
    file.build_id = context.settings.build_id;
    if (const Status written = write_world_file(context.folder, file); !written) {
        // The file may name the new replay even though writing the file failed.
        const RecoveryResult<WorldFile> stored = load_world_file(context, file.setup.name);
        stored && stored->replay == old_replay ? (*recording)->discard()
                                               : context.replays.close(file.replay);
        return temporary(written.error());
    }
    context.replays.close(old_replay);
    context.log.info(
        "world '{}' was recorded by another version or build, and so gets a new replay",
        file.setup.name);
    return *std::move(recording);
}

RecoveryResult<Recording::Owner> recover_recording(HostContext& context, const WorldFile& file) {
    auto replay = open_existing(context, file.replay, OpenMode::append);
    if (!replay) return replay.error();
    const FileSource source{**replay};
    auto recovery = recover(source, context.games.finder());
    if (!recovery) return recovery_error(recovery.error(), file.replay);
    // The last server may have been killed before its last sync.
    if (const Status synced = (*replay)->sync(); !synced)
        return temporary(synced.error(), file.replay);
    if (recovery->closed) return Recording::Owner{};

    const RecoveryResult<bool> appends =
        recovery->needs_new_replay ? false : can_append(context, file, source, recovery->end.tick);
    if (!appends) return appends.error();
    if (!*appends) return start_new_replay(context, file, std::move(recovery->world));
    return append_to_replay(context, file, *std::move(replay), *std::move(recovery));
}

}  // namespace

Result<RecoveredWorld, RecoveryError> recover_world(HostContext& context, const std::string& name) {
    try {
        const CurrentWorld current{name};
        RecoveryResult<WorldFile> file = load_world_file(context, name);
        if (!file) return file.error();
        RecoveryResult<Recording::Owner> recording = recover_recording(context, *file);
        if (!recording) return recording.error();
        return RecoveredWorld{*std::move(file), *std::move(recording)};
    } catch (const std::bad_alloc&) {
        return RecoveryError{"the server is out of memory"};
    }
}

Status probe_free_space(HostContext& context, const std::string& path, std::size_t bytes) {
    const auto file = context.folder.open_file(path, OpenMode::append);
    if (!file) return file.error();
    const Result<std::uint64_t> size = (*file)->size();
    if (!size) return size.error();
    // A reader takes zeros at the end of a replay for a torn tail, so a crash here does no harm.
    Status status = (*file)->append(Bytes(bytes));
    if (status) status = (*file)->sync();
    const Status restored = (*file)->truncate(*size);
    return status ? restored : status;
}

}  // namespace bitstep::host
