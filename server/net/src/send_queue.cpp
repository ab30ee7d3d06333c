#include "send_queue.hpp"

#include <algorithm>
#include <array>

namespace bitstep::net {
namespace {

std::array<std::string_view, 3> parts_of(const Packet& packet) {
    return {packet.head, packet.body ? *packet.body : std::string_view{}, packet.tail};
}

std::size_t size_of(const Packet& packet) {
    const auto [head, body, tail] = parts_of(packet);
    return head.size() + body.size() + tail.size();
}

}  // namespace

void SendQueue::push(Packet packet) {
    bytes_ += size_of(packet);
    packets_.push_back(std::move(packet));
}

std::size_t SendQueue::gather(std::span<std::string_view> pieces) const {
    std::size_t filled = 0;
    std::size_t to_skip = written_of_first_;
    for (const Packet& packet : packets_) {
        for (const std::string_view part : parts_of(packet)) {
            if (filled == pieces.size()) return filled;
            if (part.size() > to_skip) pieces[filled++] = part.substr(to_skip);
            to_skip -= std::min(to_skip, part.size());
        }
    }
    return filled;
}

void SendQueue::drop_written(std::size_t count) {
    bytes_ -= count;
    written_of_first_ += count;
    while (!packets_.empty() && written_of_first_ >= size_of(packets_.front())) {
        written_of_first_ -= size_of(packets_.front());
        packets_.pop_front();
    }
}

}  // namespace bitstep::net
