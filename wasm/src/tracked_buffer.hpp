// Bytes that remember which chunks changed, so that those alone need restoring.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bitstep::wasm {

class TrackedBuffer {
public:
    static constexpr std::size_t chunk_bytes = 128;
    /// This much of the next chunk is restored with a chunk, so a store marks only where it starts.
    static constexpr std::size_t overlap_bytes = 8;

    explicit TrackedBuffer(std::size_t size) { grow(size); }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool contains(std::uint32_t offset, std::uint64_t size) const {
        return size <= size_ && offset <= size_ - size;
    }
    /// Never null. It changes only in `grow`.
    [[nodiscard]] std::uint8_t* data() { return bytes_.data(); }
    [[nodiscard]] const std::uint8_t* data() const { return bytes_.data(); }

    /// Adds zeros.
    void grow(std::size_t added);

    /// Records a write of up to `overlap_bytes`.
    void mark(std::size_t offset) {
        const std::size_t chunk = offset / chunk_bytes;
        if (is_dirty_[chunk] != 0) [[likely]]
            return;
        is_dirty_[chunk] = 1;
        dirty_[dirty_count_++] = static_cast<std::uint32_t>(chunk);
    }

    /// Records a write of a range that is in bounds, and returns its start.
    std::uint8_t* change(std::size_t offset, std::size_t size) {
        if (size == 0) return data() + offset;
        for (auto at = offset - offset % chunk_bytes; at < offset + size; at += chunk_bytes) {
            mark(at);
        }
        return data() + offset;
    }

    void freeze();
    /// Goes back to the size and content at the last `freeze`.
    void reset();

private:
    /// Whole chunks and an overlap. It never shrinks, and is zero from `size_` on.
    std::vector<std::uint8_t> bytes_;
    std::size_t size_ = 0;
    std::vector<std::uint8_t> is_dirty_;
    /// Has room for every chunk.
    std::vector<std::uint32_t> dirty_;
    std::size_t dirty_count_ = 0;
    std::vector<std::uint8_t> frozen_;
    std::size_t frozen_size_ = 0;
};

}  // namespace bitstep::wasm
