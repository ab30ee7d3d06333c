#include "folder_disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "bitstep/internal/posix_file.hpp"

namespace bitstep::net {
namespace {

namespace posix = internal::posix;

// Creates each missing folder of the path, and syncs the folder that holds it.
Status create_folders_durably(const std::filesystem::path& path) {
    std::filesystem::path folder = ".";
    for (const std::filesystem::path& name : path) {
        const std::filesystem::path parent = folder;
        folder /= name;
        std::error_code error;
        if (std::filesystem::is_directory(folder, error)) continue;
        std::filesystem::create_directory(folder, error);
        if (error == std::errc::file_exists) return Error{"it is not a folder"};
        if (error) return Error{error.message()};
        // A folder that may be written but not read cannot be opened for a sync.
        if (access(parent.c_str(), R_OK) != 0) continue;
        if (Status synced = posix::sync_folder(parent); !synced) return synced;
    }
    return {};
}

class PosixFile final : public host::DiskFile {
public:
    static Result<std::unique_ptr<PosixFile>> open(const std::filesystem::path& path, int flags,
                                                   mode_t permissions = 0) {
        const int descriptor = posix::open(path, flags, permissions);
        if (descriptor < 0) return posix::last_error();
        return std::make_unique<PosixFile>(descriptor);
    }

    explicit PosixFile(int descriptor) : descriptor_(descriptor) {}
    PosixFile(const PosixFile&) = delete;
    PosixFile& operator=(const PosixFile&) = delete;
    ~PosixFile() override { close(descriptor_); }

    Result<std::uint64_t> size() override {
        const auto facts = posix::status(descriptor_);
        if (!facts) return facts.error();
        if (!S_ISREG(facts->st_mode)) return Error{"Not a regular file"};
        return static_cast<std::uint64_t>(facts->st_size);
    }

    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
        return posix::read_at(descriptor_, offset, bytes);
    }

    Status append(std::span<const std::byte> bytes) override {
        return posix::write_all(descriptor_, bytes);
    }

    Status truncate(std::uint64_t size) override { return posix::truncate(descriptor_, size); }
    Status sync() override { return posix::sync(descriptor_); }

    /// A new descriptor is the lowest that is free, so its number tells how many are left.
    [[nodiscard]] bool is_among_last_descriptors() const {
        constexpr rlim_t spare_max = 64;
        rlimit open_files{};
        getrlimit(RLIMIT_NOFILE, &open_files);
        const rlim_t spare = std::min(open_files.rlim_cur / 4, spare_max);
        return static_cast<rlim_t>(descriptor_) >= open_files.rlim_cur - spare;
    }

    /// The system releases the lock when the process ends, however that happens.
    Status lock() {
        if (posix::retry_interrupted([&] { return flock(descriptor_, LOCK_EX | LOCK_NB); }) == 0) {
            return {};
        }
        return errno == EWOULDBLOCK ? Error{"Another server is using it"} : posix::last_error();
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
        if (Status made = create_folders_durably(root_); !made) return made;
        auto folder = PosixFile::open(root_, O_RDONLY | O_DIRECTORY);
        if (!folder) return folder.error();
        locked_root_ = *std::move(folder);
        return locked_root_->lock();
    }

    Status make_folder(const std::string& folder) override {
        return create_folders_durably(root_ / folder);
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
        return posix::sync_folder(root_ / folder);
    }

    Result<std::unique_ptr<host::DiskFile>> open(const std::string& path,
                                                 host::OpenMode mode) override {
        const mode_t permissions = mode == host::OpenMode::create_private ? 0600 : 0666;
        // Without O_NONBLOCK, opening a named pipe would wait for its other end.
        auto file =
            PosixFile::open(root_ / path, flags_of(mode) | O_NOFOLLOW | O_NONBLOCK, permissions);
        if (!file) return file.error();
        if (const auto regular = (*file)->size(); !regular) return regular.error();
        // Worlds and seeks keep replays open, and must leave descriptors for clients to connect.
        if (path.ends_with(".replay") && (*file)->is_among_last_descriptors()) {
            return Error{std::make_error_code(std::errc::too_many_files_open).message()};
        }
        return std::unique_ptr<host::DiskFile>{*std::move(file)};
    }

    Status rename(const std::string& from, const std::string& to) override {
        return posix::status_of(::rename((root_ / from).c_str(), (root_ / to).c_str()));
    }

    Status remove(const std::string& path) override {
        return posix::status_of(unlink((root_ / path).c_str()));
    }

private:
    std::filesystem::path root_;
    std::unique_ptr<PosixFile> locked_root_;
};

}  // namespace

std::unique_ptr<host::Disk> make_folder_disk(const std::string& root) {
    return std::make_unique<FolderDisk>(root);
}

}  // namespace bitstep::net
