#include "log.hpp"

#include <string>

namespace bitstep::host {

void Log::write(LogLevel level, std::string_view text) const {
    constexpr std::size_t line_bytes_max = 1000;
    std::string line;
    for (const char byte : text.substr(0, line_bytes_max)) {
        if (byte >= ' ' && byte <= '~') {
            line += byte;
        } else {
            line += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    }
    if (text.size() > line_bytes_max) line += "...";
    runtime_.log(level, line);
}

}  // namespace bitstep::host
