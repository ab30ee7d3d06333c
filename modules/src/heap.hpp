#pragma once

#include <array>
#include <cstdint>

#include "bitstep/wasm/instance.hpp"

namespace bitstep::modules {

/// The allocator of a module's memory. It runs in the host, so that an import can return a list
/// without calling back into the module. A module sees the addresses, so the algorithm is one of
/// the rules. The headers and free lists are in the module's memory, and are never trusted.
class Heap {
public:
    /// The address of a block, or 0 after a trap.
    std::uint32_t allocate(wasm::Instance& instance, std::uint64_t size);
    void release(wasm::Instance& instance, std::uint32_t address);
    /// Adds a page if little room is left, so that an ordinary hook need not grow the memory.
    void reserve(wasm::Instance& instance);

private:
    /// A block has 2 to the power of its size class bytes.
    static constexpr std::uint32_t size_class_max = 24;

    bool grow(wasm::Instance& instance, std::uint32_t bytes);

    std::uint32_t next_ = 0;
    std::uint32_t end_ = 0;
    std::array<std::uint32_t, size_class_max + 1> free_{};
};

}  // namespace bitstep::modules
