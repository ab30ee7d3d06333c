#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

/// The inclusive upper ends of a histogram's buckets.
inline constexpr std::array<std::int64_t, 14> bucket_ends_us{
    25,    50,     100,    250,    500,     1'000,   2'500,
    5'000, 10'000, 25'000, 50'000, 100'000, 250'000, 1'000'000};

struct Histogram {
    /// Each bucket's own count, and last the count beyond every bucket.
    std::array<std::uint64_t, bucket_ends_us.size() + 1> counts{};
    Duration sum{};
};

struct Statistics {
    // As they stand.
    std::uint64_t worlds = 0;
    std::uint64_t connections = 0;
    /// The worlds whose tick has run for longer than the watchdog allows.
    std::uint64_t stuck_worlds = 0;

    // Since the start.
    std::uint64_t ticks = 0;
    /// Tick times that worlds gave up because they were too far behind their clocks.
    std::uint64_t ticks_lost = 0;
    std::uint64_t requests = 0;
    std::uint64_t errors = 0;
    std::uint64_t desyncs = 0;
    std::uint64_t faults = 0;
    std::uint64_t disk_failures = 0;
    std::uint64_t players_dropped = 0;
    std::uint64_t slow_readers_cut = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_recorded = 0;

    /// From a tick's start until it is recorded and its reports are queued.
    Histogram tick_time;
    /// From when a realtime or lockstep tick could close until it started.
    Histogram tick_lateness;
};

}  // namespace bitstep::host
