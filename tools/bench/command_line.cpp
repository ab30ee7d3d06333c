#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benchmark.hpp"

namespace bitstep::bench {
namespace {

constexpr const char* table_columns = "{:<18} {:>7} {:>7}  {:<6}  {}\n";

bool meets_target(const Benchmark& benchmark, const Outcome& outcome) {
    return outcome.doubt.empty() && outcome.ratio >= benchmark.target;
}

nlohmann::ordered_json rounded(double value) {
    if (value == std::floor(value)) return std::llround(value);
    return std::stod(fmt::format("{:.4g}", value));
}

void print_json(const Benchmark& benchmark, const Outcome& outcome) {
    nlohmann::ordered_json line{{"name", benchmark.name},
                                {"ratio", outcome.ratio ? rounded(*outcome.ratio) : nullptr},
                                {"target", benchmark.target},
                                {"met", meets_target(benchmark, outcome)}};
    if (!outcome.peer.empty()) line["peer"] = outcome.peer;
    if (!outcome.doubt.empty()) line["doubt"] = outcome.doubt;
    for (const Figure& figure : outcome.figures) line[figure.name] = rounded(figure.value);
    fmt::print("{}\n", line.dump());
}

void print_row(const Benchmark& benchmark, const Outcome& outcome) {
    std::vector<std::string> notes;
    if (!outcome.doubt.empty()) notes.push_back(outcome.doubt);
    if (!outcome.peer.empty()) notes.push_back("against " + outcome.peer);
    for (const Figure& figure : outcome.figures) {
        if (!figure.is_detail) notes.push_back(figure.name + " " + rounded(figure.value).dump());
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
                     const std::vector<Benchmark>& benchmarks, const Peers& peers) {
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
        const bool finished = run_apart([&] {
            const Outcome outcome = benchmark.run(ours_alone ? Peers{} : peers);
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
