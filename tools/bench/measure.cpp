#include "measure.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <stdexcept>

#include "bitstep/result.hpp"

namespace bitstep::bench {
namespace {

double thread_ms() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

int exit_code_of(const std::function<void()>& work) {
    try {
        work();
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return EXIT_FAILURE;
    }
}

}  // namespace

double cpu_ms(const std::function<void()>& work) {
    const double start = thread_ms();
    work();
    return thread_ms() - start;
}

std::vector<Costs> run_interleaved(int rounds, const std::vector<Round>& workloads) {
    std::vector<Costs> costs(workloads.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t at = 0; at < workloads.size(); ++at) costs[at].push_back(workloads[at]());
    }
    return costs;
}

std::vector<Costs> warm_up_and_interleave(int rounds, const std::vector<Round>& workloads) {
    for (const Round& warm_up : workloads) warm_up();
    return run_interleaved(rounds, workloads);
}

double median(Costs costs) {
    std::ranges::sort(costs);
    return costs[costs.size() / 2];
}

double median_ratio(const Costs& above, const Costs& below) {
    Costs ratios(above.size());
    std::ranges::transform(above, below, ratios.begin(), std::divides{});
    return median(ratios);
}

double peak_mib() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

bool run_in_subprocess(const std::function<void()>& work) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) std::exit(exit_code_of(work));
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

Cost cost_in_subprocess(const Round& work) {
    void* const shared =
        mmap(nullptr, sizeof(Cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    BITSTEP_ASSERT(shared != MAP_FAILED);
    const bool finished = run_in_subprocess([&] {
        const double before = peak_mib();
        *static_cast<Cost*>(shared) = {work(), peak_mib() - before};
    });
    const Cost cost = *static_cast<Cost*>(shared);
    munmap(shared, sizeof(Cost));
    if (!finished) throw std::runtime_error("the measured process failed");
    return cost;
}

}  // namespace bitstep::bench
