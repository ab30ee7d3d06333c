#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>

#include "bitstep/peer.hpp"

namespace bitstep::cli {

/// Durations to three digits, so that its size does not grow with their number.
class Histogram {
public:
    void add(PeerTime sample);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    /// The least sample that this share of all, from 0 to 1, do not exceed. 0 if there is none.
    [[nodiscard]] PeerTime quantile(double share) const;

private:
    std::map<PeerTime, std::uint64_t> counts_;
    std::uint64_t count_ = 0;
};

struct LoadSamples {
    /// False while the bots take their seats and find the beat of their worlds.
    bool measuring = false;
    /// How much later than its beat a tick reached a bot. The earliest tick sets the beat.
    Histogram lateness;
    /// From sending an input until the tick that has it.
    Histogram latency;
};

/// Times what one bot sends and hears.
class LoadMeter final : public PeerListener {
public:
    explicit LoadMeter(LoadSamples& samples) : samples_(&samples) {}

private:
    using Clock = std::chrono::steady_clock;

    struct Sent {
        Input input;
        Clock::time_point when;
    };

    void on_input(Tick tick, const Input& input) override;
    void on_tick(const World& world, const Frame& frame) override;

    LoadSamples* samples_;
    /// When tick 0 would have arrived, going by the earliest tick so far.
    Clock::time_point origin_ = Clock::time_point::max();
    std::deque<Sent> sent_;
};

}  // namespace bitstep::cli
