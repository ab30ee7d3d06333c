#include "log.hpp"

#include <string>

namespace bitstep::host {

bool Log::count(Incident kind) {
    IncidentCount& count = incidents_[static_cast<std::size_t>(kind)];
    ++count.total;
    const Instant now = runtime_.now();
    if (count.lines.is_exhausted(now)) {
        ++count.unlogged;
        return false;
    }
    count.lines.charge(now, 1.0);
    return true;
}

void Log::write_incident(Incident kind, std::string text) {
    const auto index = static_cast<std::size_t>(kind);
    if (const std::uint64_t unlogged = incidents_[index].unlogged.exchange(0); unlogged > 0) {
        text +=
            fmt::format(" ({} more of kind {} were not logged)", unlogged, incident_names[index]);
    }
    write(LogLevel::warning, text);
}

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
