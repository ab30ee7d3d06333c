#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "answer.hpp"
#include "bitstep/host/disk.hpp"
#include "bitstep/host/settings.hpp"
#include "log.hpp"

namespace bitstep::host {

struct FileKind;

/// A file that clients may list, read and delete.
struct StoredFile {
    std::string path;
    /// "save", "replay" or "desync".
    std::string_view kind;
    /// The name of the save, or of the world that the file came from.
    std::string name;
    std::uint64_t size = 0;
    std::int64_t modified = 0;
};

/// The layout of the data folder:
///
///     worlds/NAME.json          what it takes to resume a world that is not closed
///     worlds/crashed.txt        the world that crashed the last server
///     replays/NAME.N.replay     N is never used twice, so a name never overwrites a replay
///     saves/NAME.snapshot
///     games/DIGEST.N.wasm       an uploaded game. The highest N of a game's name is the latest
///     desyncs/NAME.N.*          the files of one bundle
///     set-aside/NAME.N.json     worlds that could not be resumed
///     set-aside/NAME.N.tail     junk that was cut off a replay
///
/// Calls may wait for the disk. Every error names its path.
class DataFolder {
public:
    DataFolder(Disk& disk, const Settings& settings, const Log& log)
        : disk_(disk), settings_(settings), log_(log) {}

    /// Locks the folder, and clears up after a crash. Returns the names of the worlds in it, those
    /// with the smallest replays first.
    Result<std::vector<std::string>> open();
    /// The world that `crash_file` names, or empty.
    std::string crashed_world();
    Result<std::vector<std::string>> set_aside_worlds();

    static std::string save_path(std::string_view name);
    static std::string world_path(std::string_view name);
    /// Paths that no file has had. A bundle's path lacks its ending.
    std::string new_replay_path(std::string_view world);
    std::string new_bundle_path(std::string_view world);
    std::string new_tail_path(std::string_view world);
    std::string new_game_path(std::string_view digest);
    [[nodiscard]] static bool is_replay_path(std::string_view path);

    Result<std::unique_ptr<DiskFile>> open_file(const std::string& path, OpenMode mode);
    /// Whether the file is certainly not there, as opposed to out of reach.
    [[nodiscard]] bool is_missing(const std::string& path);
    /// Replaces a file atomically: a failure leaves either the earlier file or the new one.
    Status replace(const std::string& path, std::span<const std::byte> bytes,
                   OpenMode mode = OpenMode::create);
    Status rename(const std::string& from, const std::string& to);
    Status remove(const std::string& path);
    /// Makes a new file's name outlive a power failure.
    Status sync_name(const std::string& path);
    /// Moves a world's file to where no start looks, and returns that path.
    Result<std::string> set_aside(std::string_view world);

    /// Deletes a file to stay within a budget, and logs that.
    void prune(const std::string& path);
    void prune_bundles();
    Result<std::vector<StoredFile>> list_kind(const FileKind& kind);
    /// Replaces a save, unless it holds another game than `game`. An empty `game` replaces any.
    RpcResult<void> replace_save(const std::string& path, std::span<const std::byte> snapshot,
                                 std::string_view game);

    // For the paths that clients give.

    Result<std::vector<StoredFile>> list();
    RpcResult<std::unique_ptr<DiskFile>> open_stored(const std::string& path);
    RpcResult<void> delete_stored(const std::string& path);
    /// Changes whenever a path may have come to mean another file.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }
    void next_generation() { ++generation_; }

private:
    /// Returns the files that are left.
    Result<std::vector<FileEntry>> prepare(const std::string& folder);
    Result<std::vector<FileEntry>> entries(const std::string& folder);
    Result<std::vector<StoredFile>> list_viewed();
    RpcResult<void> check_stored(const std::string& path) const;
    /// Tells a file that is not there from a disk that fails.
    Refusal explain_failure(const std::string& path, const Error& error);
    RpcResult<void> check_same_game(const std::string& path, std::string_view game);

    Disk& disk_;
    const Settings& settings_;
    const Log& log_;
    std::atomic<std::uint64_t> last_number_{0};
    std::atomic<std::uint64_t> last_temporary_{0};
    std::atomic<std::uint64_t> generation_{0};
    std::mutex saving_mutex_;
    std::mutex pruning_mutex_;
};

}  // namespace bitstep::host
