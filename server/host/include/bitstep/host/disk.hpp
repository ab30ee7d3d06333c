// The data folder, as the host is handed it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bitstep/result.hpp"

namespace bitstep::host {

/// An open file, which stays usable if it is renamed or removed. `read` and `sync` may run on
/// other threads during any call.
class DiskFile {
public:
    virtual ~DiskFile() = default;

    [[nodiscard]] virtual Result<std::uint64_t> size() = 0;
    /// Fills `bytes` from `offset`, and returns the count, which is less only at the file's end.
    virtual Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) = 0;
    /// Hands the bytes to the operating system with no buffer between, so that they outlive the
    /// process. A failure may leave some of them written.
    virtual Status append(std::span<const std::byte> bytes) = 0;
    virtual Status truncate(std::uint64_t size) = 0;
    /// Makes the contents outlive a power failure.
    virtual Status sync() = 0;
};

enum class OpenMode : std::uint8_t {
    read,
    /// Reads and appends to a file that exists.
    append,
    /// The same for a new file. It fails if the name is taken.
    create,
    /// As `create`, for a file that only this user may read.
    create_private,
};

struct FileEntry {
    std::string name;
    std::uint64_t size = 0;
    /// Seconds since 1970.
    std::int64_t modified = 0;
};

/// Paths are relative to the data folder, such as "saves/a.snapshot", and the host has checked
/// them. Calls come from any thread. An error's message gives the cause, such as "No space left on
/// device", and the host adds the path.
class Disk {
public:
    virtual ~Disk() = default;

    /// Creates the data folder if it is missing, and keeps other processes out of it for as long
    /// as this object lives. Fails at once if another has it.
    virtual Status lock() = 0;
    /// Succeeds if the folder exists already.
    virtual Status make_folder(const std::string& folder) = 0;
    /// A folder's regular files, in any order. The data folder itself is ".".
    virtual Result<std::vector<FileEntry>> list(const std::string& folder) = 0;
    /// Makes the creations, renames and removals in a folder outlive a power failure.
    virtual Status sync_folder(const std::string& folder) = 0;

    /// Opens a regular file. It refuses a symbolic link, which could lead out of the data folder.
    virtual Result<std::unique_ptr<DiskFile>> open(const std::string& path, OpenMode mode) = 0;
    /// Replaces `to` in one step, if it exists.
    virtual Status rename(const std::string& from, const std::string& to) = 0;
    virtual Status remove(const std::string& path) = 0;
};

}  // namespace bitstep::host
