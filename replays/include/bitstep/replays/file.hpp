// Real files. An error says what failed and why, and leaves naming the path to the caller.
#pragma once

#include <string>

#include "bitstep/replays/io.hpp"

namespace bitstep {

/// An open file with no buffer: what was written survives the process, and after `sync` a power
/// failure too. `sync` and the reads may run on other threads than `write`.
class File final : public ByteSink, public ByteSource {
public:
    /// For reading.
    static Result<File> open(const std::string& path);
    /// For writing. A file that exists is emptied.
    static Result<File> create(const std::string& path);
    /// For writing. A file that exists is an error.
    static Result<File> create_new(const std::string& path);
    /// Cuts an existing file to `length` bytes, and writes on from there.
    static Result<File> append(const std::string& path, std::uint64_t length);

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File() override;

    Status write(std::span<const std::byte> bytes) override;
    Status sync() const;
    [[nodiscard]] Result<std::uint64_t> size() const override;
    [[nodiscard]] Result<std::size_t> read(std::uint64_t offset,
                                           std::span<std::byte> into) const override;

private:
    friend class FileReplacement;

    explicit File(int descriptor) : descriptor_(descriptor) {}
    static Result<File> open_with(const std::string& path, int flags);

    int descriptor_;
};

/// New content for a path, which keeps the old until `commit`. It is written to `PATH.N.tmp`,
/// which is removed if it is never committed. The file keeps its mode. A link stays, and the file
/// that it leads to is replaced. A device or a pipe is written in place.
class FileReplacement final : public ByteSink {
public:
    static Result<FileReplacement> begin(const std::string& path);

    FileReplacement(FileReplacement&& other) noexcept;
    ~FileReplacement() override;

    Status write(std::span<const std::byte> bytes) override { return file_.write(bytes); }
    /// Opens what has been written, to check it before `commit`. A device or a pipe is an error.
    [[nodiscard]] Result<File> read_back() const;
    /// Syncs the content, renames it into place and syncs the folder.
    Status commit();

private:
    FileReplacement(File file, std::string path, std::string temporary);

    File file_;
    std::string path_;
    /// Empty when there is nothing to rename or to remove.
    std::string temporary_;
};

/// Replaces a file whole and durably, or not at all.
Status save_file(const std::string& path, std::span<const std::byte> bytes);

/// Makes the creation, renaming or removal of `path` durable, by syncing the folder that holds it.
Status sync_folder_of(const std::string& path);

}  // namespace bitstep
