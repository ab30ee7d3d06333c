// The files that a command line names. No error here repeats the path.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bitstep/result.hpp"

namespace bitstep::cli {

inline constexpr std::uint64_t file_bytes_max = std::uint64_t{1} << 30;

Status check_size(std::uint64_t bytes, std::uint64_t bytes_max = file_bytes_max);

/// The whole of a file or a pipe.
Result<std::string> read_file(const std::string& path, std::uint64_t bytes_max = file_bytes_max);

/// Whether writing `output` would overwrite `other`, even if neither exists yet.
[[nodiscard]] bool would_overwrite(const std::string& output,
                                   const std::optional<std::string>& other);

/// For a file that is written last: long work should not end by finding that it cannot be.
Status check_can_save(const std::string& path);

}  // namespace bitstep::cli
