// Time and memory.
#pragma once

#include <functional>
#include <vector>

namespace bitstep::bench {

/// The CPU time that this thread spends on `work`.
double cpu_ms(const std::function<void()>& work);

/// Does one round of some work, and returns its cost, which is usually in milliseconds.
using Round = std::function<double()>;

/// One workload's cost in each round.
using Costs = std::vector<double>;

/// Interleaves the workloads, so that all see the same machine load.
std::vector<Costs> run_interleaved(int rounds, const std::vector<Round>& workloads);
/// The same, after one more round to warm up.
std::vector<Costs> warm_up_and_interleave(int rounds, const std::vector<Round>& workloads);

double median(Costs costs);
/// Divides within each round, which cancels the machine's changes of speed between rounds.
double median_ratio(const Costs& above, const Costs& below);

/// The most memory that this process has held so far.
double peak_mib();

/// Runs `work` in a process of its own, which has its own peak of memory. False if it failed.
bool run_in_subprocess(const std::function<void()>& work);

struct Cost {
    double ms = 0;
    double mib = 0;
};

/// The time that `work` returns and the memory that it adds, in a process of its own.
Cost cost_in_subprocess(const Round& work);

}  // namespace bitstep::bench
