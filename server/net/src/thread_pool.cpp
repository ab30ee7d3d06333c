#include "thread_pool.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <asio/strand.hpp>
#include <string>

#include "crash_handler.hpp"

namespace bitstep::net {

ThreadPool::ThreadPool(const char* name, unsigned threads, Priority priority,
                       host::Runtime& runtime)
    : io_context(static_cast<int>(threads)) {
    while (threads_.size() < threads) {
        threads_.emplace_back([this, priority, &runtime] { serve(priority, runtime); });
        pthread_setname_np(threads_.back().native_handle(), name);
    }
}

asio::any_io_executor ThreadPool::make_serial_executor() {
    if (threads_.size() == 1) return get_executor();
    return asio::make_strand(get_executor());
}

void ThreadPool::join() {
    stop();
    for (std::thread& thread : threads_) {
        if (thread.joinable()) thread.join();
    }
}

void ThreadPool::serve(Priority priority, host::Runtime& runtime) {
    const SignalStack signal_stack;
    if (priority == Priority::low) {
        // On Linux each thread has its own nice value. Ten more leaves it a tenth of the weight.
        const auto thread = static_cast<id_t>(gettid());
        setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + 10);
    }
    while (!stopped()) {
        try {
            run();
        } catch (const std::exception& error) {
            runtime.log(host::LogLevel::error, std::string{"a task failed: "} + error.what());
        }
    }
}

}  // namespace bitstep::net
