#pragma once

#include <atomic>
#include <memory>

#include "guest.hpp"
#include "hooks.hpp"
#include "layout.hpp"

namespace bitstep::modules {

/// Runs a module's initialisation in a new instance, and freezes the result.
Result<GameDeclaration> initialize(Guest& guest, const HookTable& hooks);

/// One module's instances, one for each thread that has used it. They end with the pool.
class GuestPool {
public:
    GuestPool(std::shared_ptr<const wasm::Module> module, const HookTable& hooks)
        : module_(std::move(module)), hooks_(hooks) {}
    GuestPool(const GuestPool&) = delete;
    GuestPool& operator=(const GuestPool&) = delete;
    ~GuestPool();

    /// The calling thread's instance. The first call on a thread initialises it.
    [[nodiscard]] Guest& local();

private:
    struct Node;

    std::shared_ptr<const wasm::Module> module_;
    HookTable hooks_;
    /// A list that only grows, so that a hook takes no lock.
    std::atomic<Node*> first_ = nullptr;
};

}  // namespace bitstep::modules
