#include "context.hpp"

#include <fmt/format.h>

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

}  // namespace bitstep::cli
