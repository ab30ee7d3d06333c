// A host's threads and clocks, played on the calling thread in a repeatable order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "bitstep/host/runtime.hpp"

namespace bitstep::test {

/// Nothing runs, and no time passes, until a test says so.
class FakeRuntime final : public host::Runtime {
public:
    static constexpr std::size_t threads = 2;

    /// With seed 0 tasks run in the order posted. Any other seed shuffles them.
    explicit FakeRuntime(std::uint64_t seed = 0) : shuffles_(seed != 0), random_(seed) {}
    ~FakeRuntime() override { kill(); }

    void post(host::Pool pool, host::Task task) override {
        ready_.push_back({pool, std::move(task)});
    }
    [[nodiscard]] std::size_t thread_count(host::Pool /*pool*/) const override { return threads; }
    std::unique_ptr<host::Alarm> make_alarm() override {
        return std::make_unique<FakeAlarm>(*this);
    }
    [[nodiscard]] host::Instant now() const override { return now_; }
    [[nodiscard]] std::int64_t unix_time() const override {
        return 1'700'000'000 + now_.time_since_epoch() / std::chrono::seconds{1};
    }
    void fill_random(std::span<std::byte> bytes) override {
        for (std::byte& byte : bytes) byte = static_cast<std::byte>(random_());
    }
    void log(host::LogLevel /*level*/, std::string_view line) override {
        lines_.emplace_back(line);
    }

    /// Runs one task, if any can run.
    bool run_one() {
        if (ready_.empty()) return false;
        if (shuffles_) std::swap(ready_.front(), ready_[random_() % ready_.size()]);
        Posted next = std::move(ready_.front());
        ready_.pop_front();
        if (is_blocked(next.pool)) {
            held_.push_back(std::move(next));
        } else {
            current_pool_ = next.pool;
            next.task();
        }
        return true;
    }

    /// Runs all that can run without time passing.
    void run() { advance({}); }

    /// Lets time pass, and runs each alarm at its very instant.
    void advance(host::Duration duration) { run_until(now_ + duration, true); }
    /// The same, but it returns on time even if tasks that `spend` keep the threads busy.
    void run_for(host::Duration duration) { run_until(now_ + duration, false); }

    /// Lets time pass with nothing running, as on a machine that stalls.
    void stall(host::Duration duration) { now_ += duration; }

    /// For a task: keeps its thread busy for that long, while the other threads go on.
    void spend(host::Duration duration) {
        const host::Pool pool = current_pool_;
        spending_.push_back(pool);
        run_for(duration);
        spending_.pop_back();
        current_pool_ = pool;
        retry_held();
    }

    /// Keeps a pool's tasks from running, as if its threads were busy.
    void hold(host::Pool pool) { held_pools_.insert(pool); }
    void release(host::Pool pool) {
        held_pools_.erase(pool);
        retry_held();
    }

    /// Forgets every task and alarm, as a killed process does.
    void kill() {
        ready_.clear();
        held_.clear();
        lose_alarms();
    }
    void lose_alarms() { alarms_.clear(); }

    [[nodiscard]] const std::vector<std::string>& log_lines() const { return lines_; }
    [[nodiscard]] bool has_logged(std::string_view part) const {
        return std::ranges::any_of(lines_, [part](std::string_view line) {
            return line.find(part) != std::string_view::npos;
        });
    }

private:
    struct Posted {
        host::Pool pool;
        host::Task task;
    };

    class FakeAlarm final : public host::Alarm {
    public:
        explicit FakeAlarm(FakeRuntime& runtime) : runtime_(runtime) {}

        void set(host::Instant when, host::Task task) override {
            task_ = std::make_shared<host::Task>(std::move(task));
            runtime_.alarms_.emplace(when, task_);
        }

    private:
        FakeRuntime& runtime_;
        std::shared_ptr<host::Task> task_;
    };

    void run_until(host::Instant end, bool runs_all) {
        while (runs_all || now_ < end) {
            if (run_one()) continue;
            if (alarms_.empty() || alarms_.begin()->first > std::max(end, now_)) break;
            const auto due = alarms_.extract(alarms_.begin());
            now_ = std::max(now_, due.key());
            if (const auto task = due.mapped().lock()) post(host::Pool::ticks, *task);
        }
        now_ = std::max(now_, end);
    }

    [[nodiscard]] bool is_blocked(host::Pool pool) const {
        // Busy threads are nested calls here, so a long task must not start within a tick.
        const bool is_in_tick = std::ranges::count(spending_, host::Pool::ticks) > 0;
        return held_pools_.contains(pool) || (is_in_tick && pool != host::Pool::ticks) ||
               std::cmp_equal(std::ranges::count(spending_, pool), threads);
    }
    void retry_held() {
        for (Posted& posted : std::exchange(held_, {})) ready_.push_back(std::move(posted));
    }

    bool shuffles_;
    std::mt19937_64 random_;
    host::Instant now_ = host::Instant{} + std::chrono::hours{1};
    std::deque<Posted> ready_;
    std::vector<Posted> held_;
    std::set<host::Pool> held_pools_;
    host::Pool current_pool_ = host::Pool::ticks;
    /// The pools of the tasks that are within `spend`, outermost first.
    std::vector<host::Pool> spending_;
    std::multimap<host::Instant, std::weak_ptr<host::Task>> alarms_;
    std::vector<std::string> lines_;
};

}  // namespace bitstep::test
