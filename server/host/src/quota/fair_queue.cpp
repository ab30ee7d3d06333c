#include "quota/fair_queue.hpp"

#include <algorithm>
#include <utility>

namespace bitstep::host {

namespace {

Instant virtual_time_of(const Job& job) {
    return job.account ? job.account->virtual_time() : Instant{};
}

}  // namespace

Instant FairQueue::earliest_time() const {
    Instant earliest = Instant::max();
    for (const Job& job : jobs_) earliest = std::min(earliest, virtual_time_of(job));
    return earliest;
}

// Virtual times change while jobs wait, so a heap would be stale. A connection queues few jobs.
std::optional<Job> FairQueue::pop(const std::vector<const Account*>& skipped) {
    auto best = jobs_.end();
    Instant best_time = Instant::max();
    for (auto job = jobs_.begin(); job != jobs_.end(); ++job) {
        const Instant time = virtual_time_of(*job);
        if (time >= best_time || std::ranges::count(skipped, job->account.get()) > 0) continue;
        best = job;
        best_time = time;
    }
    if (best == jobs_.end()) return std::nullopt;
    Job job = std::move(*best);
    jobs_.erase(best);
    return job;
}

FairWorkers::FairWorkers(Runtime& runtime, Pool pool, std::size_t concurrency)
    : runtime_(runtime), pool_(pool), concurrency_(std::max<std::size_t>(concurrency, 1)) {
    running_accounts_.reserve(concurrency_);
}

void FairWorkers::post(Job job) {
    const std::scoped_lock lock{mutex_};
    if (worker_count_ < concurrency_) {
        runtime_.post(pool_, [this] { run_next(); });
        ++worker_count_;
    }
    queue_.push(std::move(job));
}

void FairWorkers::run_next() {
    std::unique_lock lock{mutex_};
    while (const std::optional<Job> job = queue_.pop(running_accounts_)) {
        if (job->account) running_accounts_.push_back(job->account.get());
        lock.unlock();
        const Instant start = runtime_.now();
        // A job answers for its own lack of memory. This only keeps the worker.
        (void)within_memory(job->task);
        const Instant end = runtime_.now();
        if (job->account) job->account->charge_cpu(end, end - start);
        lock.lock();
        std::erase(running_accounts_, job->account.get());
        // Posting lets the pool's other tasks in. With no memory for that, the loop goes on.
        if (within_memory([this] { runtime_.post(pool_, [this] { run_next(); }); })) {
            return lock.unlock();
        }
    }
    --worker_count_;
}

}  // namespace bitstep::host
