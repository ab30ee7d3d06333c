// Fair queuing: work is served in the order of its account's virtual time, so a ticket that has
// used little CPU never waits behind one that has used much.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "quota/account.hpp"

namespace bitstep::host {

struct Job {
    /// Null for the server's own work, which is served in the order queued.
    std::shared_ptr<Account> account;
    Task task;
};

class FairQueue {
public:
    [[nodiscard]] bool empty() const { return jobs_.empty(); }
    /// The virtual time of the next job.
    [[nodiscard]] Instant earliest_time() const;
    void push(Job job) { jobs_.push_back(std::move(job)); }
    /// The next job whose account is not in `skipped`, if there is one.
    std::optional<Job> pop(const std::vector<const Account*>& skipped = {});

private:
    std::deque<Job> jobs_;
};

/// Runs jobs on a pool, at most `concurrency` at once, and one at a time for each account.
/// Thread-safe.
class FairWorkers {
public:
    FairWorkers(Runtime& runtime, Pool pool, std::size_t concurrency);

    void post(Job job);

private:
    void run_next();

    Runtime& runtime_;
    const Pool pool_;
    const std::size_t concurrency_;
    std::mutex mutex_;
    FairQueue queue_;
    std::vector<const Account*> running_accounts_;
    std::size_t worker_count_ = 0;
};

}  // namespace bitstep::host
