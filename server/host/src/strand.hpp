#pragma once

#include <memory>

#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

/// Runs tasks one at a time, in the order posted. Unlike Asio's strand, it can move from one pool
/// to another. Every call may come from any thread, and posted tasks outlive the strand.
class Strand {
public:
    Strand(Runtime& runtime, Pool pool);

    /// The task never runs within this call.
    void post(Task task);
    /// For callers on `Pool::ticks`. Runs the task within this call if the strand is idle and on
    /// that pool, and posts it otherwise.
    void dispatch(Task task);
    /// Applies to the tasks that are not yet scheduled.
    void move_to(Pool pool);

private:
    struct State;
    struct Queue;

    static void run_next(const std::shared_ptr<Queue>& queue);
    static void run(const std::shared_ptr<Queue>& queue, const Task& task);
    static void schedule_next(const std::shared_ptr<Queue>& queue);

    std::shared_ptr<State> state_;
};

}  // namespace bitstep::host
