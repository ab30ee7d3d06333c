// What `Statistics` reports, as every thread counts it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "bitstep/host/statistics.hpp"

namespace bitstep::host {

class Counter {
public:
    void add(std::uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t value() const { return value_.load(std::memory_order_relaxed); }

private:
    std::atomic<std::uint64_t> value_{0};
};

class DurationCounter {
public:
    void add(Duration duration);
    [[nodiscard]] Histogram value() const;

private:
    std::array<Counter, bucket_ends_us.size() + 1> buckets_;
    Counter sum_;
};

struct Counters {
    Counter ticks;
    Counter ticks_lost;
    Counter requests;
    Counter errors;
    Counter desyncs;
    Counter faults;
    Counter disk_failures;
    Counter players_dropped;
    Counter slow_readers_cut;
    Counter bytes_received;
    Counter bytes_sent;
    Counter bytes_recorded;
    DurationCounter tick_time;
    DurationCounter tick_lateness;

    /// Without the numbers that are not counted up.
    [[nodiscard]] Statistics totals() const;
};

}  // namespace bitstep::host
