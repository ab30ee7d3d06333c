#include "thread_pool.hpp"

#include <pthread.h>

#include <asio/strand.hpp>
#include <string>

namespace bitstep::net {

ThreadPool::ThreadPool(const char* name, unsigned threads, host::Runtime& runtime)
    : io_context(static_cast<int>(threads)) {
    while (threads_.size() < threads) {
        threads_.emplace_back([this, &runtime] { serve(runtime); });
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

void ThreadPool::serve(host::Runtime& runtime) {
    while (!stopped()) {
        try {
            run();
        } catch (const std::exception& error) {
            runtime.log(host::LogLevel::error, std::string{"a task failed: "} + error.what());
        }
    }
}

}  // namespace bitstep::net
