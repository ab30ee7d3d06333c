#include "folder_disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace bitstep::net {
namespace {

Error last_error() {
    return {std::generic_category().message(errno)};
}

Status status_of(int call_result) {
    return call_result == 0 ? Status{} : last_error();
}

Status status_of(const std::error_code& error) {
    return error ? Error{error.message()} : Status{};
}

class DiskFile final : public host::File {
public:
    static Result<std::unique_ptr<DiskFile>> open(const std::filesystem::path& path, int flags,
                                                  mode_t permissions = 0) {
        const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, permissions);
        if (descriptor < 0) return last_error();
        return std::make_unique<DiskFile>(descriptor);
    }

    explicit DiskFile(int descriptor) : descriptor_(descriptor) {}
    DiskFile(const DiskFile&) = delete;
    DiskFile& operator=(const DiskFile&) = delete;
    ~DiskFile() override { close(descriptor_); }

    Result<std::uint64_t> size() override {
        struct stat facts{};
        if (fstat(descriptor_, &facts) != 0) return last_error();
        if (!S_ISREG(facts.st_mode)) return Error{"Not a regular file"};
        return static_cast<std::uint64_t>(facts.st_size);
    }

    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
        std::size_t filled = 0;
        while (filled < bytes.size()) {
            const ssize_t count = pread(descriptor_, &bytes[filled], bytes.size() - filled,
                                        static_cast<off_t>(offset + filled));
            if (count < 0) return last_error();
            if (count == 0) break;
            filled += count;
        }
        return filled;
    }

    Status append(std::span<const std::byte> bytes) override {
        while (!bytes.empty()) {
            const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
            if (count < 0) return last_error();
            bytes = bytes.subspan(count);
        }
        return {};
    }

    Status truncate(std::uint64_t size) override {
        return status_of(ftruncate(descriptor_, static_cast<off_t>(size)));
    }

    Status sync() override { return status_of(fsync(descriptor_)); }

    /// The system lets go of it when the process ends, however that happens.
    Status lock() {
        if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return {};
        return errno == EWOULDBLOCK ? Error{"Another server is using it"} : last_error();
    }

private:
    int descriptor_;
};

int flags_of(host::OpenMode mode) {
    if (mode == host::OpenMode::read) return O_RDONLY;
    return O_RDWR | O_APPEND | (mode == host::OpenMode::append ? 0 : O_CREAT | O_EXCL);
}

class FolderDisk final : public host::Disk {
public:
    explicit FolderDisk(std::filesystem::path root) : root_(std::move(root)) {}

    Status lock() override {
        if (Status made = make_folder(""); !made) return made;
        auto folder = DiskFile::open(root_, O_RDONLY | O_DIRECTORY);
        if (!folder) return folder.error();
        locked_root_ = *std::move(folder);
        return locked_root_->lock();
    }

    Status make_folder(const std::string& folder) override {
        std::error_code error;
        std::filesystem::create_directories(root_ / folder, error);
        if (error == std::errc::file_exists) return Error{"it is not a folder"};
        return status_of(error);
    }

    Result<std::vector<host::FileEntry>> list(const std::string& folder) override {
        std::vector<host::FileEntry> files;
        std::error_code error;
        std::filesystem::directory_iterator entry{root_ / folder, error};
        for (; !error && entry != std::filesystem::directory_iterator{}; entry.increment(error)) {
            struct stat facts{};
            if (lstat(entry->path().c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) continue;
            files.push_back({entry->path().filename(), static_cast<std::uint64_t>(facts.st_size),
                             facts.st_mtime});
        }
        if (error) return Error{error.message()};
        return files;
    }

    Status sync_folder(const std::string& folder) override {
        const auto opened = DiskFile::open(root_ / folder, O_RDONLY | O_DIRECTORY);
        return opened ? (*opened)->sync() : opened.error();
    }

    Result<std::unique_ptr<host::File>> open(const std::string& path,
                                             host::OpenMode mode) override {
        const mode_t permissions = mode == host::OpenMode::create_private ? 0600 : 0666;
        // Without O_NONBLOCK, opening a named pipe would wait for its other end.
        auto file =
            DiskFile::open(root_ / path, flags_of(mode) | O_NOFOLLOW | O_NONBLOCK, permissions);
        if (!file) return file.error();
        if (const auto regular = (*file)->size(); !regular) return regular.error();
        return std::unique_ptr<host::File>{*std::move(file)};
    }

    Status rename(const std::string& from, const std::string& to) override {
        return status_of(::rename((root_ / from).c_str(), (root_ / to).c_str()));
    }

    Status remove(const std::string& path) override {
        return status_of(unlink((root_ / path).c_str()));
    }

private:
    std::filesystem::path root_;
    std::unique_ptr<DiskFile> locked_root_;
};

}  // namespace

std::unique_ptr<host::Disk> make_folder_disk(const std::string& root) {
    return std::make_unique<FolderDisk>(root);
}

}  // namespace bitstep::net
