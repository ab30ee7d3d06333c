// Helpers for data that copies of a world share. The copies may be on different threads.
#pragma once

#include <atomic>
#include <memory>

namespace bitstep {

/// The object for writing. It is copied first if it has other owners.
template <class T>
T& unshared(std::shared_ptr<T>& pointer) {
    // `use_count` alone is a relaxed read. Releasing a temporary copy orders our writes after the
    // reads of a former owner on another core.
    const bool shared = std::shared_ptr<T>(pointer).use_count() > 2;
    if (shared) pointer = std::make_shared<T>(*pointer);
    return *pointer;
}

/// A value that is derived from shared data by whichever owner needs it first. A copy starts empty.
template <class T>
class LazyCache {
public:
    LazyCache() = default;
    LazyCache(const LazyCache& /*other*/) {}
    LazyCache& operator=(const LazyCache&) = delete;
    ~LazyCache() { reset(); }

    [[nodiscard]] const T& get(const auto& compute) const {
        const T* known = value_.load(std::memory_order_acquire);
        if (known != nullptr) return *known;
        auto fresh = std::make_unique<const T>(compute());
        if (!value_.compare_exchange_strong(known, fresh.get())) return *known;
        return *fresh.release();
    }

    /// Only the data's sole owner may call it.
    void reset() {
        delete value_.load(std::memory_order_relaxed);
        value_.store(nullptr, std::memory_order_relaxed);
    }

private:
    mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace bitstep
