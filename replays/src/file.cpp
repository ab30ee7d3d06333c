#include "bitstep/replays/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "bitstep/internal/posix_file.hpp"

namespace bitstep {
namespace {

namespace posix = internal::posix;

Error cannot(const char* action, const Error& cause = posix::last_error()) {
    return {"cannot " + std::string{action} + ": " + cause.message};
}

Status naming_action(const char* action, const Status& outcome) {
    return outcome ? outcome : cannot(action, outcome.error());
}

/// The name that a chain of links ends at, which need not exist.
std::string follow_links(std::string path) {
    constexpr int links_max = 40;
    std::array<char, 4096> buffer{};
    for (int count = 0; count < links_max; ++count) {
        const ssize_t length = ::readlink(path.c_str(), buffer.data(), buffer.size());
        if (length <= 0) break;
        // A relative link starts from its own folder.
        path.resize(buffer[0] == '/' ? 0 : path.rfind('/') + 1);
        path.append(buffer.data(), static_cast<std::size_t>(length));
    }
    return path;
}

/// Restores the permission bits that the umask cleared. WASI and some file systems have none.
void restore_mode([[maybe_unused]] int descriptor, [[maybe_unused]] mode_t mode) {
#ifndef __wasi__
    (void)::fchmod(descriptor, mode);
#endif
}

}  // namespace

Result<File> File::open_with(const std::string& path, int flags) {
    const int descriptor = posix::open(path, flags);
    if (descriptor < 0) return cannot((flags & O_CREAT) != 0 ? "create" : "open");
    return File{descriptor};
}

Result<File> File::open(const std::string& path) {
    return open_with(path, O_RDONLY);
}

Result<File> File::create(const std::string& path) {
    return open_with(path, O_WRONLY | O_CREAT | O_TRUNC);
}

Result<File> File::create_new(const std::string& path) {
    return open_with(path, O_WRONLY | O_CREAT | O_EXCL);
}

Result<File> File::append(const std::string& path, std::uint64_t length) {
    auto file = open_with(path, O_WRONLY | O_APPEND);
    if (!file) return file;
    if (auto cut = posix::truncate(file->descriptor_, length); !cut) {
        return cannot("cut", cut.error());
    }
    return file;
}

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

Status File::write(std::span<const std::byte> bytes) {
    return naming_action("write", posix::write_all(descriptor_, bytes));
}

Status File::sync() const {
    return naming_action("sync", posix::sync_if_supported(descriptor_));
}

Result<std::uint64_t> File::size() const {
    const auto status = posix::status(descriptor_);
    if (!status) return cannot("read", status.error());
    return static_cast<std::uint64_t>(status->st_size);
}

Result<std::size_t> File::read(std::uint64_t offset, std::span<std::byte> into) const {
    auto count = posix::read_at(descriptor_, offset, into);
    if (!count) return cannot("read", count.error());
    return count;
}

FileReplacement::FileReplacement(File file, std::string path, std::string temporary)
    : file_(std::move(file)), path_(std::move(path)), temporary_(std::move(temporary)) {}

Result<FileReplacement> FileReplacement::begin(const std::string& path) {
    struct stat old{};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (!exists && errno != ENOENT) return cannot("create");
    const std::string target = follow_links(path);
    // A link such as /dev/stdout may lead to an open file that has no name.
    if (exists && (!S_ISREG(old.st_mode) || ::access(target.c_str(), F_OK) != 0)) {
        auto file = File::create(path);
        if (!file) return file.error();
        return FileReplacement{*std::move(file), path, {}};
    }
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    // Another writer, or one that was killed, may hold the first names.
    for (std::uint64_t number = 0;; ++number) {
        std::string temporary = target + "." + std::to_string(number) + ".tmp";
        const int descriptor = posix::open(temporary, O_WRONLY | O_CREAT | O_EXCL, mode);
        if (descriptor < 0 && errno == EEXIST) continue;
        if (descriptor < 0) return cannot("create");
        if (exists) restore_mode(descriptor, mode);
        return FileReplacement{File{descriptor}, target, std::move(temporary)};
    }
}

FileReplacement::FileReplacement(FileReplacement&& other) noexcept
    : file_(std::move(other.file_)),
      path_(std::move(other.path_)),
      temporary_(std::exchange(other.temporary_, {})) {}

FileReplacement::~FileReplacement() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

Result<File> FileReplacement::read_back() const {
    if (temporary_.empty()) return Error{"cannot read back: it is written in place"};
    return File::open(temporary_);
}

Status FileReplacement::commit() {
    if (auto synced = file_.sync(); !synced || temporary_.empty()) return synced;
    if (std::rename(temporary_.c_str(), path_.c_str()) != 0) return cannot("rename");
    temporary_.clear();
    return sync_folder_of(path_);
}

Status save_file(const std::string& path, std::span<const std::byte> bytes) {
    auto file = FileReplacement::begin(path);
    if (!file) return file.error();
    if (auto written = file->write(bytes); !written) return written;
    return file->commit();
}

Status sync_folder_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    const std::string folder = slash == std::string::npos ? "." : path.substr(0, slash + 1);
    return naming_action("sync", posix::sync_folder(folder));
}

}  // namespace bitstep
