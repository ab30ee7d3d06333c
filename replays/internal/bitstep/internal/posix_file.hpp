// The POSIX file calls. Each is repeated when a signal interrupts it. An error's message is the
// cause alone, such as "No space left on device".
#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "bitstep/result.hpp"

namespace bitstep::internal::posix {

/// Repeats a system call for as long as it fails with EINTR.
template <class Call>
auto retry_interrupted(Call call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
}

/// The error that `errno` holds.
[[nodiscard]] Error last_error();
/// For a call that returns 0 or sets `errno`.
Status status_of(int call_result);

/// A descriptor that is closed on exec, or -1 with `errno` set.
[[nodiscard]] int open(const std::string& path, int flags, mode_t permissions = 0666);
Result<struct stat> status(int descriptor);
/// Returns the count, which is less than asked for only at the file's end.
Result<std::size_t> read_at(int descriptor, std::uint64_t offset, std::span<std::byte> into);
Status write_all(int descriptor, std::span<const std::byte> bytes);
Status truncate(int descriptor, std::uint64_t size);
Status sync(int descriptor);
/// Succeeds on pipes, devices and the folders of some file systems, which cannot be synced.
Status sync_if_supported(int descriptor);
/// Makes the creations, renames and removals in a folder durable.
Status sync_folder(const std::string& path);

}  // namespace bitstep::internal::posix
