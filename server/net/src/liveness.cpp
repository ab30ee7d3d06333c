#include "liveness.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdint>

namespace bitstep::net {

void probe_when_idle(int socket, host::Duration timeout) {
    const auto set = [socket](int level, int option, int value) {
        setsockopt(socket, level, option, &value, sizeof value);
    };
    constexpr int probes = 3;
    constexpr int longest = 32767;  // Linux refuses more seconds.
    const int half = static_cast<int>(
        std::clamp<std::int64_t>(timeout / std::chrono::seconds{2}, probes, longest));
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, half);
    set(IPPROTO_TCP, TCP_KEEPINTVL, half / probes);
    set(IPPROTO_TCP, TCP_KEEPCNT, probes);
}

bool is_unreachable(int socket, host::Duration timeout) {
    tcp_info info{};
    socklen_t size = sizeof info;
    return getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
           info.tcpi_retransmits > 0 &&
           std::chrono::milliseconds{info.tcpi_last_ack_recv} >= timeout;
}

}  // namespace bitstep::net
