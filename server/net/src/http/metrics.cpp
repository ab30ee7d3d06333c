#include "http/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <vector>

namespace bitstep::net {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;

MetricFamily gauge(const std::string& name, const char* help, std::uint64_t value) {
    const ClientMetric metric{.gauge = {static_cast<double>(value)}};
    return {"bitstep_" + name, help, MetricType::Gauge, {metric}};
}

MetricFamily counter(const std::string& name, const char* help, std::uint64_t value) {
    const ClientMetric metric{.counter = {static_cast<double>(value)}};
    return {"bitstep_" + name + "_total", help, MetricType::Counter, {metric}};
}

MetricFamily histogram(const std::string& name, const char* help, const host::Histogram& times) {
    ClientMetric metric;
    metric.histogram.sample_sum = std::chrono::duration<double>{times.sum}.count();
    for (std::size_t at = 0; at < times.counts.size(); ++at) {
        const double end = at < host::bucket_ends_us.size()
                               ? static_cast<double>(host::bucket_ends_us[at]) / 1e6
                               : std::numeric_limits<double>::infinity();
        metric.histogram.sample_count += times.counts[at];
        metric.histogram.bucket.push_back({metric.histogram.sample_count, end});
    }
    return {"bitstep_" + name + "_seconds", help, MetricType::Histogram, {metric}};
}

}  // namespace

std::string to_prometheus(const host::Statistics& statistics) {
    return prometheus::TextSerializer{}.Serialize({
        gauge("worlds", "Worlds that are open.", statistics.worlds),
        gauge("connections", "JSON-RPC connections that are open.", statistics.connections),
        gauge("stuck_worlds", "Worlds whose tick has run for too long.", statistics.stuck_worlds),
        counter("ticks", "Ticks run.", statistics.ticks),
        counter("ticks_lost", "Tick times given up for being too far behind.",
                statistics.ticks_lost),
        counter("requests", "JSON-RPC requests received.", statistics.requests),
        counter("errors", "JSON-RPC requests refused.", statistics.errors),
        counter("desyncs", "Wrong hashes reported by peers.", statistics.desyncs),
        counter("faults", "Worlds that faulted.", statistics.faults),
        counter("disk_failures", "Failed writes and syncs.", statistics.disk_failures),
        counter("players_dropped", "Players dropped from their seats.", statistics.players_dropped),
        counter("slow_readers_cut", "Connections cut for reading too slowly.",
                statistics.slow_readers_cut),
        counter("received_bytes", "Bytes of messages received.", statistics.bytes_received),
        counter("sent_bytes", "Bytes of messages sent.", statistics.bytes_sent),
        counter("recorded_bytes", "Bytes written to replays.", statistics.bytes_recorded),
        histogram("tick_duration", "From a tick's start until it is reported.",
                  statistics.tick_time),
        histogram("tick_lateness", "From when a tick was due until it started.",
                  statistics.tick_lateness),
    });
}

}  // namespace bitstep::net
