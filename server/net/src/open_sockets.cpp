#include "open_sockets.hpp"

#include <algorithm>
#include <utility>

#include "socket_stream.hpp"

namespace bitstep::net {
namespace {

// Sockets beyond the host's limit: those that are being told of it, and scrapes and page loads.
constexpr std::size_t spare_sockets = 64;

}  // namespace

OpenSockets::OpenSockets(const ServerOptions& options)
    : count_max_(options.settings.connections_max + spare_sockets),
      unreachable_timeout_(options.unreachable_timeout) {}

void OpenSockets::admit(asio::ip::tcp::socket socket, const MakeProtocol& make_protocol) {
    const std::lock_guard lock{mutex_};
    if (is_stopped_ || (streams_.size() >= count_max_ && !evict_oldest())) return;
    const std::uint64_t number = ++last_number_;
    const auto stream = make_socket_stream(std::move(socket), unreachable_timeout_,
                                           [this, number] { forget(number); });
    streams_.emplace(number, stream);
    stream->post([&make_protocol, stream] { stream->hand_to(make_protocol(stream)); });
}

void OpenSockets::make_room() {
    const std::lock_guard lock{mutex_};
    evict_oldest();
}

void OpenSockets::end_all(host::Instant deadline) {
    std::unique_lock lock{mutex_};
    is_stopped_ = true;
    const auto all_gone = [this] { return streams_.empty(); };
    stream_ended_.wait_until(lock, deadline, all_gone);
    for (const auto& [number, stream] : streams_) stream->abort();
    stream_ended_.wait(lock, all_gone);
}

bool OpenSockets::evict_oldest() {
    return std::ranges::any_of(streams_, [](const auto& entry) { return entry.second->evict(); });
}

void OpenSockets::forget(std::uint64_t number) {
    const std::lock_guard lock{mutex_};
    streams_.erase(number);
    stream_ended_.notify_all();
}

}  // namespace bitstep::net
