#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benchmark.hpp"

namespace bitstep::bench {
namespace {

constexpr const char* table_columns = "{:<18} {:>7} {:>7}  {:<6}  {}\n";

bool meets_target(const Benchmark& benchmark, const BenchmarkResult& outcome) {
    return outcome.invalid_reason.empty() && outcome.ratio >= benchmark.target;
}

nlohmann::ordered_json rounded(double value) {
    if (value == std::floor(value)) return std::llround(value);
    return std::stod(fmt::format("{:.4g}", value));
}

void print_json(const Benchmark& benchmark, const BenchmarkResult& outcome) {
    nlohmann::ordered_json line{{"name", benchmark.name},
                                {"ratio", outcome.ratio ? rounded(*outcome.ratio) : nullptr},
                                {"target", benchmark.target},
                                {"met", meets_target(benchmark, outcome)}};
    if (!outcome.competitor.empty()) line["peer"] = outcome.competitor;
    if (!outcome.invalid_reason.empty()) line["doubt"] = outcome.invalid_reason;
    for (const Metric& metric : outcome.metrics) line[metric.name] = rounded(metric.value);
    fmt::print("{}\n", line.dump());
}

void print_row(const Benchmark& benchmark, const BenchmarkResult& outcome) {
    std::vector<std::string> notes;
    if (!outcome.invalid_reason.empty()) notes.push_back(outcome.invalid_reason);
    if (!outcome.competitor.empty()) notes.push_back("against " + outcome.competitor);
    for (const Metric& metric : outcome.metrics) {
        if (!metric.is_detail) notes.push_back(metric.name + " " + rounded(metric.value).dump());
    }
    const char* const verdict = meets_target(benchmark, outcome) ? "met" : "MISSED";
    fmt::print(table_columns, benchmark.name,
               outcome.ratio ? fmt::format("{:.2f}", *outcome.ratio) : "-", benchmark.target,
               outcome.ratio ? verdict : "-", fmt::join(notes, ", "));
}

bool is_called(const Benchmark& benchmark, const std::string& name) {
    return name == benchmark.name || name == benchmark.group;
}

int refuse(const std::string& name, const std::vector<Benchmark>& benchmarks) {
    fmt::print(stderr, "there is no benchmark, group or flag '{}'; the benchmarks are:\n", name);
    for (const Benchmark& known : benchmarks) {
        fmt::print(stderr, "  {:<18} in {}\n", known.name, known.group);
    }
    return 2;
}

}  // namespace

int run_command_line(const std::vector<std::string>& arguments,
                     const std::vector<Benchmark>& benchmarks, const Competitors& competitors) {
    std::vector<std::string> names = arguments;
    const bool as_json = std::erase(names, "--json") > 0;
    const bool ours_alone = std::erase(names, "--ours") > 0;
    for (const std::string& name : names) {
        const auto matches = [&](const Benchmark& known) { return is_called(known, name); };
        if (std::ranges::none_of(benchmarks, matches)) return refuse(name, benchmarks);
    }

    if (!as_json) fmt::print(table_columns, "benchmark", "ratio", "target", "", "figures");
    int exit_code = 0;
    for (const Benchmark& benchmark : benchmarks) {
        const auto chooses = [&](const std::string& name) { return is_called(benchmark, name); };
        if (!names.empty() && std::ranges::none_of(names, chooses)) continue;
        const bool finished = run_in_subprocess([&] {
            const BenchmarkResult outcome = benchmark.run(ours_alone ? Competitors{} : competitors);
            (as_json ? print_json : print_row)(benchmark, outcome);
        });
        if (!finished) {
            fmt::print(stderr, "{} failed\n", benchmark.name);
            exit_code = 1;
        }
    }
    return exit_code;
}

}  // namespace bitstep::bench
