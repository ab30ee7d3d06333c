#include "bitstep/internal/posix_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

namespace bitstep::internal::posix {
namespace {

int call_fsync(int descriptor) {
    return retry_interrupted([&] { return ::fsync(descriptor); });
}

}  // namespace

Error last_error() {
    return {std::generic_category().message(errno)};
}

Status status_of(int call_result) {
    return call_result == 0 ? Status{} : last_error();
}

int open(const std::string& path, int flags, mode_t permissions) {
    return retry_interrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, permissions); });
}

Result<struct stat> status(int descriptor) {
    struct stat facts{};
    if (retry_interrupted([&] { return ::fstat(descriptor, &facts); }) != 0) return last_error();
    return facts;
}

Result<std::size_t> read_at(int descriptor, std::uint64_t offset, std::span<std::byte> into) {
    std::size_t done = 0;
    while (done < into.size()) {
        const ssize_t count = retry_interrupted([&] {
            return ::pread(descriptor, into.data() + done, into.size() - done,
                           static_cast<off_t>(offset + done));
        });
        if (count < 0) return last_error();
        if (count == 0) break;
        done += static_cast<std::size_t>(count);
    }
    return done;
}

Status write_all(int descriptor, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count =
            retry_interrupted([&] { return ::write(descriptor, bytes.data(), bytes.size()); });
        if (count < 0) return last_error();
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    return {};
}

Status truncate(int descriptor, std::uint64_t size) {
    return status_of(
        retry_interrupted([&] { return ::ftruncate(descriptor, static_cast<off_t>(size)); }));
}

Status sync(int descriptor) {
    return status_of(call_fsync(descriptor));
}

Status sync_if_supported(int descriptor) {
    if (call_fsync(descriptor) != 0 && errno != EINVAL) return last_error();
    return {};
}

Status sync_folder(const std::string& path) {
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0) return last_error();
    Status synced = sync_if_supported(descriptor);
    ::close(descriptor);
    return synced;
}

}  // namespace bitstep::internal::posix
