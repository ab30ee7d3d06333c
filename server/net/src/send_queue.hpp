#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "bitstep/host/connection.hpp"

namespace bitstep::net {

/// Bytes that are written with nothing between them, in this order. Any part may be missing.
struct Packet {
    std::string head;
    /// Shared with other connections, and never copied.
    host::Message body;
    /// Text that outlives the server.
    std::string_view tail;
};

/// What waits to be written to one socket.
class SendQueue {
public:
    void push(Packet packet);

    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    /// Fills `pieces` with the first unwritten bytes, and returns how many it filled.
    [[nodiscard]] std::size_t gather(std::span<std::string_view> pieces) const;
    void drop_written(std::size_t count);

private:
    std::deque<Packet> packets_;
    std::size_t written_of_first_ = 0;
    std::size_t bytes_ = 0;
};

}  // namespace bitstep::net
