#include "heap.hpp"

#include <algorithm>
#include <bit>

#include "little_endian.hpp"

namespace bitstep::modules {
namespace {

// A block's header has its size class, the next free block, an unused word, and a word for the
// module.
constexpr std::uint32_t header_bytes = 16;
constexpr std::uint32_t next_free_offset = 4;
constexpr std::uint32_t block_bytes_min = 16;
constexpr std::uint32_t page_bytes = 65'536;

}  // namespace

std::uint32_t Heap::allocate(wasm::Instance& instance, std::uint64_t size) {
    const auto size_class = static_cast<std::uint32_t>(
        std::bit_width(std::max<std::uint64_t>(size, block_bytes_min) - 1));
    const bool is_possible = size_class <= size_class_max;
    const std::uint32_t reused = is_possible ? free_[size_class] : 0;
    std::uint32_t address = reused;
    if (reused == 0) {
        const std::uint32_t bytes = is_possible ? header_bytes + (1U << size_class) : 0;
        if (!is_possible || (end_ - next_ < bytes && !grow(instance, bytes))) {
            instance.fail("out of memory");
            return 0;
        }
        address = next_ + header_bytes;
        next_ += bytes;
    }
    const auto header = instance.write(address - header_bytes, header_bytes);
    if (!header) return 0;
    if (reused != 0)
        free_[size_class] = get_little<std::uint32_t>(header->data() + next_free_offset);
    std::memset(header->data(), 0, header_bytes);
    put_little(header->data(), size_class);
    return address;
}

void Heap::release(wasm::Instance& instance, std::uint32_t address) {
    if (address == 0) return;
    const auto header = instance.write(address - header_bytes, header_bytes);
    if (!header) return;
    const auto size_class = get_little<std::uint32_t>(header->data());
    if (size_class > size_class_max) return instance.fail("released memory that is not a block");
    put_little(header->data() + next_free_offset, free_[size_class]);
    free_[size_class] = address;
}

void Heap::reserve(wasm::Instance& instance) {
    if (end_ - next_ < page_bytes / 2) grow(instance, page_bytes);
}

bool Heap::grow(wasm::Instance& instance, std::uint32_t bytes) {
    const std::uint32_t old_end = instance.memory_bytes();
    if (!instance.grow((bytes + page_bytes - 1) / page_bytes)) return false;
    // The module may have grown the memory too, and those pages are its own.
    if (old_end != end_) next_ = old_end;
    end_ = instance.memory_bytes();
    return true;
}

}  // namespace bitstep::modules
