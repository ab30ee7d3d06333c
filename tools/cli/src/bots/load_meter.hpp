#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>

#include "bitstep/peer.hpp"

namespace bitstep::cli {

/// Rounds durations to three significant digits, which bounds its size.
class DurationHistogram {
public:
    void add(PeerTime sample);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    /// `share` is from 0 to 1. Returns 0 if there are no samples.
    [[nodiscard]] PeerTime quantile(double share) const;

private:
    std::map<PeerTime, std::uint64_t> counts_;
    std::uint64_t count_ = 0;
};

struct LoadSamples {
    /// False while the bots join and warm up.
    bool measuring = false;
    /// How late each tick reached a bot, relative to a schedule set by the earliest tick.
    DurationHistogram lateness;
    /// From sending an input until the tick that has it.
    DurationHistogram latency;
};

/// Measures one bot's tick lateness and input latency.
class LoadMeter final : public PeerListener {
public:
    explicit LoadMeter(LoadSamples& samples) : samples_(&samples) {}

private:
    using Clock = std::chrono::steady_clock;

    struct SentInput {
        Input input;
        Clock::time_point when;
    };

    void on_input(Tick tick, const Input& input) override;
    void on_tick(const World& world, const Frame& frame) override;

    LoadSamples* samples_;
    /// When tick 0 would have arrived, going by the earliest tick so far.
    Clock::time_point origin_ = Clock::time_point::max();
    std::deque<SentInput> sent_;
};

}  // namespace bitstep::cli
