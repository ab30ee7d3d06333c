#include "tracked_buffer.hpp"

#include <cstring>

namespace bitstep::wasm {

void TrackedBuffer::grow(std::size_t added) {
    size_ += added;
    const std::size_t chunks = size_ / chunk_bytes + 1;
    if (chunks <= dirty_.size()) return;
    bytes_.resize(chunks * chunk_bytes + overlap_bytes);
    is_dirty_.resize(chunks);
    dirty_.resize(chunks);
}

void TrackedBuffer::freeze() {
    frozen_ = bytes_;
    frozen_size_ = size_;
    while (dirty_count_ > 0) is_dirty_[dirty_[--dirty_count_]] = 0;
}

void TrackedBuffer::reset() {
    for (std::size_t i = 0; i < dirty_count_; ++i) {
        const std::size_t offset = dirty_[i] * chunk_bytes;
        is_dirty_[dirty_[i]] = 0;
        if (offset < frozen_size_) {
            std::memcpy(data() + offset, frozen_.data() + offset, chunk_bytes + overlap_bytes);
        } else {
            std::memset(data() + offset, 0, chunk_bytes + overlap_bytes);
        }
    }
    dirty_count_ = 0;
    size_ = frozen_size_;
}

}  // namespace bitstep::wasm
