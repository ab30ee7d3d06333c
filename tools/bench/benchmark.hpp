#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "library.hpp"
#include "measure.hpp"

namespace bitstep::bench {

struct Figure {
    std::string name;
    double value = 0;
    /// Details are in the JSON and not in the table.
    bool is_detail = false;
};

struct Outcome {
    /// Higher is better. There is none when it needs a peer and no peer ran.
    std::optional<double> ratio;
    /// What the ratio is against.
    std::string peer;
    std::vector<Figure> figures;
    /// Why the ratio does not count, if it does not.
    std::string doubt;
};

using Peers = std::vector<Entrant>;

struct Benchmark {
    std::string name;
    /// A name that chooses this one and its like.
    std::string group;
    double target = 0;
    std::function<Outcome(const Peers&)> run;
};

std::vector<Benchmark> pass_benchmarks();
std::vector<Benchmark> tick_benchmarks();
std::vector<Benchmark> cliff_benchmarks();
std::vector<Benchmark> room_benchmarks();

/// Rounds of that many passes over the stage, each giving the time of one pass.
Round pass_round(Library& library, Stage& stage, int ticks);

/// Runs the benchmarks that the command line names, and returns the exit code.
int run_command_line(const std::vector<std::string>& arguments,
                     const std::vector<Benchmark>& benchmarks, const Peers& peers);

}  // namespace bitstep::bench
