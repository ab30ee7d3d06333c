#include "input_clock.hpp"

#include <algorithm>

namespace bitstep::peer {
namespace {

// Covers scheduling delays in the peer and the server, which pings on an idle connection miss.
constexpr PeerTime scheduling_margin = std::chrono::milliseconds{2};

PeerTime period_of(std::uint32_t tick_rate) {
    return PeerTime{std::chrono::seconds{1}} / tick_rate;
}

}  // namespace

std::uint32_t InputClock::lead(PeerTime round_trip, std::uint32_t tick_rate) {
    const std::int64_t whole_ticks = (round_trip + scheduling_margin) / period_of(tick_rate);
    // One for the tick that has begun, and one for the wait until this clock next moves.
    return static_cast<std::uint32_t>(std::min<std::int64_t>(whole_ticks + 2, input_lead_max));
}

void InputClock::advance(PeerTime now, Tick received, std::uint32_t lead, std::uint32_t tick_rate) {
    // Slightly slow, so that the frames always catch up with it and set its phase again.
    const PeerTime period = period_of(tick_rate) * 17 / 16;
    const Tick wanted = received + lead;
    const Tick furthest = wanted + lead;
    if (tick_ < wanted) {
        tick_ = wanted;
        due_ = now + period;
    }
    for (; tick_ < furthest && due_ <= now; due_ += period) ++tick_;
    free_running_ = tick_ < furthest;
    if (!free_running_) due_ = now + period;
}

}  // namespace bitstep::peer
