#include "counters.hpp"

#include <algorithm>

namespace bitstep::host {

void DurationCounter::add(Duration duration) {
    const std::int64_t micros = std::chrono::ceil<std::chrono::microseconds>(duration).count();
    buckets_[std::ranges::lower_bound(bucket_ends_us, micros) - bucket_ends_us.begin()].add();
    sum_.add(static_cast<std::uint64_t>(duration.count()));
}

Histogram DurationCounter::value() const {
    Histogram histogram{.sum = Duration{sum_.value()}};
    std::ranges::transform(buckets_, histogram.counts.begin(), &Counter::value);
    return histogram;
}

Statistics Counters::totals() const {
    return {.ticks = ticks.value(),
            .ticks_lost = ticks_lost.value(),
            .requests = requests.value(),
            .errors = errors.value(),
            .desyncs = desyncs.value(),
            .faults = faults.value(),
            .disk_failures = disk_failures.value(),
            .players_dropped = players_dropped.value(),
            .slow_readers_cut = slow_readers_cut.value(),
            .bytes_received = bytes_received.value(),
            .bytes_sent = bytes_sent.value(),
            .bytes_recorded = bytes_recorded.value(),
            .tick_time = tick_time.value(),
            .tick_lateness = tick_lateness.value()};
}

}  // namespace bitstep::host
