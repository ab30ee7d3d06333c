#include "verify/update.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <utility>

#include "bitstep/replays/file.hpp"
#include "diff/comparison.hpp"

namespace bitstep::cli {
namespace {

/// Re-recording helps after a change to the game, but not with corruption or hidden state.
bool is_curable(const Verification& found) {
    if (!found.is_replay || !found.code) return false;
    if (found.error) return found.error->kind == FileError::Kind::unsupported;
    if (found.divergence) return found.divergence->kind != Divergence::Kind::hidden_state;
    return found.code->game_version > found.info->game_version;
}

/// Empty if the game's version is higher, which is how its author declares a change.
std::string objection_to_update(const ReplayInfo& file, std::uint32_t version) {
    if (version > file.game_version) return {};
    if (version == file.game_version) {
        return fmt::format(
            "the game is still version {}; if the change is intended, raise the version or add "
            "--force",
            version);
    }
    return fmt::format(
        "the file has version {} of the game, and this build the older version {}; "
        "--force would downgrade it",
        file.game_version, version);
}

RecordedResult result_of(const OpenedFile& replay, const GameFinder& known) {
    if (const auto last = open_recorded_world(replay, known)) return {true, last->result()};
    // Another build can only read keyframes. The first result stays, so an early one is final.
    const auto summary = summarize(*replay.source);
    if (!summary) return {};
    const auto keyframe = open_recorded_world(replay, known, summary->end.keyframe.tick);
    return keyframe && keyframe->result() ? RecordedResult{true, keyframe->result()}
                                          : RecordedResult{};
}

FileResult<NamedFile> as_replay(const std::string& path, Result<File> file) {
    if (!file) return io_error(file.error());
    return NamedFile{path, {OpenedFile::Kind::replay, std::make_unique<File>(*std::move(file))}};
}

FileResult<Update> describe_update(const NamedFile& old, const NamedFile& fresh,
                                   const GameFinder& known) {
    const auto mismatch = compare_files(old, fresh, known);
    if (!mismatch) return io_error({mismatch.error().message});
    // The old recording's own module can play it, which the new code may not.
    const RecordedResult own = result_of(old.file, known.known);
    Update update{.before = own.is_known ? own : result_of(old.file, known),
                  .after = result_of(fresh.file, known)};
    if (*mismatch) update.first_changed_tick = (*mismatch)->tick;
    return update;
}

FileStatus replace_recording(FileCheck& file, const GameFinder& known,
                             const VerifyOptions& options) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(file.path, error)) {
        return io_error({"cannot be updated: it is not a regular file"});
    }
    const auto old = as_replay(file.path, File::open(file.path));
    if (!old) return old.error();
    auto replacement = FileReplacement::begin(std::filesystem::canonical(file.path, error));
    if (!replacement) return io_error(replacement.error());
    if (auto done = record_again(*old->file.source, known, *replacement); !done) return done;

    const auto fresh = as_replay(file.path, replacement->read_back());
    if (!fresh) return fresh.error();
    file.found = verify(*fresh->file.source, known, options);
    if (file.found.error || file.found.divergence) {
        file.not_updated = "this build does not repeat its own new recording";
        return {};
    }
    auto update = describe_update(*old, *fresh, known);
    if (!update) return update.error();
    if (auto committed = replacement->commit(); !committed) return io_error(committed.error());
    file.update = *std::move(update);
    return {};
}

}  // namespace

void update_if_due(FileCheck& file, bool force, const GameFinder& known,
                   const VerifyOptions& options) {
    if (!is_curable(file.found)) return;
    // A version that the program still has must repeat its own replays, whatever came after it.
    if (!force)
        file.not_updated = objection_to_update(*file.found.info, file.found.code->game_version);
    if (!file.not_updated.empty()) return;
    if (const FileStatus replaced = replace_recording(file, known, options); !replaced) {
        file.found.error = replaced.error();
    }
}

}  // namespace bitstep::cli
