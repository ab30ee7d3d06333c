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
    /// With seed 0 executors take turns. With any other they run in an order drawn from it.
    explicit FakeRuntime(std::uint64_t seed = 0) : shuffles_(seed != 0), random_(seed) {}
    ~FakeRuntime() override { kill(); }

    std::unique_ptr<host::Executor> make_executor(host::Lane lane) override {
        return std::make_unique<FakeExecutor>(*this, lane);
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
        const std::shared_ptr<Queue> queue = std::move(ready_.front());
        ready_.pop_front();
        if (held_lanes_.contains(queue->lane)) {
            held_.push_back(queue);
            return true;
        }
        const host::Task task = std::move(queue->tasks.front());
        queue->tasks.pop_front();
        if (!queue->tasks.empty()) ready_.push_back(queue);
        task();
        return true;
    }

    /// Runs all that can run without time passing.
    void run() { advance({}); }

    /// Lets time pass, and runs each alarm at its very instant.
    void advance(host::Duration duration) {
        const host::Instant end = now_ + duration;
        while (true) {
            while (run_one()) {
            }
            if (alarms_.empty() || alarms_.begin()->first > std::max(end, now_)) break;
            const auto due = alarms_.extract(alarms_.begin());
            now_ = std::max(now_, due.key());
            if (const auto task = due.mapped().task.lock()) post(due.mapped().queue, *task);
        }
        now_ = std::max(now_, end);
    }

    /// Lets time pass with nothing running, as on a machine that stalls.
    void stall(host::Duration duration) { now_ += duration; }

    /// Keeps a lane's tasks from running, as if its threads were busy.
    void hold(host::Lane lane) { held_lanes_.insert(lane); }
    void release(host::Lane lane) {
        held_lanes_.erase(lane);
        for (auto& queue : std::exchange(held_, {})) ready_.push_back(std::move(queue));
    }

    /// Forgets every task and alarm, as a killed process does.
    void kill() {
        for (const auto& queue : std::exchange(ready_, {})) queue->tasks.clear();
        for (const auto& queue : std::exchange(held_, {})) queue->tasks.clear();
        alarms_.clear();
    }

    [[nodiscard]] const std::vector<std::string>& log_lines() const { return lines_; }
    [[nodiscard]] bool has_logged(std::string_view part) const {
        return std::ranges::any_of(lines_, [part](std::string_view line) {
            return line.find(part) != std::string_view::npos;
        });
    }

private:
    struct Queue {
        host::Lane lane;
        std::deque<host::Task> tasks;
    };

    struct PendingAlarm {
        std::shared_ptr<Queue> queue;
        std::weak_ptr<host::Task> task;
    };

    class FakeAlarm final : public host::Alarm {
    public:
        FakeAlarm(FakeRuntime& runtime, std::shared_ptr<Queue> queue)
            : runtime_(runtime), queue_(std::move(queue)) {}

        void set(host::Instant when, host::Task task) override {
            task_ = std::make_shared<host::Task>(std::move(task));
            runtime_.alarms_.emplace(when, PendingAlarm{queue_, task_});
        }

    private:
        FakeRuntime& runtime_;
        std::shared_ptr<Queue> queue_;
        std::shared_ptr<host::Task> task_;
    };

    class FakeExecutor final : public host::Executor {
    public:
        FakeExecutor(FakeRuntime& runtime, host::Lane lane)
            : runtime_(runtime), queue_(std::make_shared<Queue>(Queue{lane})) {}

        void post(host::Task task) override { runtime_.post(queue_, std::move(task)); }
        std::unique_ptr<host::Alarm> make_alarm() override {
            return std::make_unique<FakeAlarm>(runtime_, queue_);
        }

    private:
        FakeRuntime& runtime_;
        std::shared_ptr<Queue> queue_;
    };

    void post(const std::shared_ptr<Queue>& queue, host::Task task) {
        if (queue->tasks.empty()) ready_.push_back(queue);
        queue->tasks.push_back(std::move(task));
    }

    bool shuffles_;
    std::mt19937_64 random_;
    host::Instant now_ = host::Instant{} + std::chrono::hours{1};
    /// Each queue that has tasks is in one of these two, once.
    std::deque<std::shared_ptr<Queue>> ready_;
    std::vector<std::shared_ptr<Queue>> held_;
    std::set<host::Lane> held_lanes_;
    std::multimap<host::Instant, PendingAlarm> alarms_;
    std::vector<std::string> lines_;
};

}  // namespace bitstep::test
