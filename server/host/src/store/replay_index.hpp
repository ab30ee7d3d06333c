#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <tuple>

#include "store/data_folder.hpp"

namespace bitstep::host {

/// Knows which replays are in use, and deletes the oldest closed ones to keep the folder within
/// its budget. It counts sizes in memory, so opening or closing a world lists no folder.
/// Thread-safe.
class ReplayIndex {
public:
    /// The size of a replay that is being written. Its writer keeps it current.
    using LiveSize = std::shared_ptr<std::atomic<std::uint64_t>>;

    ReplayIndex(DataFolder& folder, const Settings& settings, Runtime& runtime, Log& log)
        : folder_(folder), settings_(settings), runtime_(runtime), log_(log) {}

    /// Until a world's file has been read, any replay with that world's name may be its own.
    void protect_name(const std::string& world);
    void release_name(const std::string& world);
    /// A world that was set aside may be brought back, so its replays are not pruned.
    void note_set_aside(const std::string& world);

    LiveSize open(const std::string& path, std::uint64_t size);
    void close(const std::string& path);
    /// For a replay that has been deleted.
    void forget(const std::string& path);
    /// A replay in use can be neither deleted nor pruned.
    [[nodiscard]] bool is_in_use(const std::string& path) const;

    /// Lists the folder, and then prunes.
    void scan();
    /// If the last scan is old, the work is left to a new scan in the background. An operator may
    /// have added or removed files since.
    void prune();

private:
    /// Sorts the oldest first: the time of the last write, the replay's number and its path.
    using Age = std::tuple<std::int64_t, std::uint64_t, std::string>;

    // These need the lock.
    void add_closed(const std::string& path, std::int64_t modified, std::uint64_t size);
    void erase_closed(const std::string& path);
    [[nodiscard]] std::vector<std::string> take_excess();

    DataFolder& folder_;
    const Settings& settings_;
    Runtime& runtime_;
    Log& log_;

    mutable std::mutex mutex_;
    std::map<std::string, LiveSize> live_;
    std::set<std::string, std::less<>> protected_names_;
    std::set<std::string, std::less<>> set_aside_names_;
    /// Kept only if there is a budget.
    std::map<Age, std::uint64_t> closed_sizes_;
    std::map<std::string, Age> closed_ages_;
    std::uint64_t closed_bytes_ = 0;
    /// Spared until a world next opens or closes, so that its closer can fetch it.
    std::string last_closed_;
    Instant scanned_at_{};
    bool is_scanning_ = false;
    /// The paths that were closed or deleted during the scan, whose listing may be out of date.
    std::set<std::string> changed_during_scan_;
};

}  // namespace bitstep::host
