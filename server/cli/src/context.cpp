#include "context.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace bitstep::cli {

Exit Context::fail(std::string_view message) const {
    err << "bitstep: error: " << printable(message) << '\n';
    return Exit::error;
}

Exit Context::fail(std::string_view file, const Error& error) const {
    return fail(fmt::format("{}: {}", file, error.text()));
}

void Context::warn(std::string_view message) const {
    err << "bitstep: warning: " << printable(message) << '\n';
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char byte : text) {
        const auto code = static_cast<unsigned char>(byte);
        if (code < 0x20 || code == 0x7F) {
            shown += fmt::format("\\x{:02x}", code);
        } else {
            shown += byte;
        }
    }
    return shown;
}

Result<std::string> read_file(const std::string& path) {
    const auto failure = [] {
        return Error{"cannot read it: " + std::generic_category().message(errno)};
    };
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> file{std::fopen(path.c_str(), "rb")};
    if (!file) return failure();

    std::string content;
    std::array<char, 1 << 16> chunk;
    while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
        if (content.size() + count > file_bytes_max) {
            return Error{
                fmt::format("it is larger than the limit of {} MiB", file_bytes_max >> 20)};
        }
        content.append(chunk.data(), count);
    }
    if (std::ferror(file.get()) != 0) return failure();
    return content;
}

}  // namespace bitstep::cli
