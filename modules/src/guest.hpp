#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bitstep/wasm/instance.hpp"
#include "bitstep/world/world.hpp"
#include "heap.hpp"

namespace bitstep::modules {

/// An open iteration over the holders of an actor variable.
struct Cursor {
    std::uint32_t var = 0;
    bool was_faulted = false;
    /// Where its ids start in `Guest::cursor_ids`.
    std::size_t first = 0;
};

/// One instance of a module, with what its imports need during a hook.
struct Guest {
    explicit Guest(std::shared_ptr<const wasm::Module> module) : instance(std::move(module)) {
        instance.set_context(this);
    }

    [[nodiscard]] bool has_trapped() const { return trapped; }
    [[gnu::cold, gnu::noinline]] void trap(std::string_view cause) {
        instance.fail(std::string{cause});
        trapped = true;
    }
    /// Notes the result of a call on the instance, where false means a trap.
    bool check(bool succeeded) {
        trapped = trapped || !succeeded;
        return !trapped;
    }
    bool charge(std::uint64_t fuel) { return !trapped && check(instance.charge(fuel)); }
    /// The address of a new block, or 0 after a trap.
    std::uint32_t allocate(std::uint64_t size) {
        const std::uint32_t address = trapped ? 0 : heap.allocate(instance, size);
        check(address != 0);
        return address;
    }

    /// Makes the present state the one that every hook starts from.
    void freeze() {
        heap.reserve(instance);
        frozen_heap = heap;
        instance.freeze();
    }
    void reset() {
        instance.reset();
        heap = frozen_heap;
        cursors.clear();
        cursor_ids.clear();
        trapped = false;
    }

    wasm::Instance instance;
    Heap heap;
    Heap frozen_heap;
    bool trapped = false;

    /// Null while initialising and in `upgrade`.
    const World* world = nullptr;
    /// Also null in `bot`.
    World* writable_world = nullptr;
    /// Innermost last. Each cursor's ids are in descending order, so that the next is at the back.
    std::vector<Cursor> cursors;
    std::vector<ActorId> cursor_ids;
};

}  // namespace bitstep::modules
