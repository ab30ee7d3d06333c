// Flat containers, so that assigning one space to another reuses the target's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bitstep {

/// Values at indices that never shift. A released index is handed out again.
template <class T>
class IndexPool {
public:
    std::uint32_t add(const T& value = {}) {
        if (released_.empty()) {
            values_.push_back(value);
            return static_cast<std::uint32_t>(values_.size() - 1);
        }
        const std::uint32_t index = released_.back();
        released_.pop_back();
        values_[index] = value;
        return index;
    }

    void release(std::uint32_t index) {
        values_[index] = {};
        released_.push_back(index);
    }

    /// Clears the pool and reserves room for `expected` values. A much larger allocation is freed.
    void reset(std::size_t expected) {
        if (values_.capacity() > 4 * expected + 256) values_ = std::vector<T>{};
        values_.clear();
        released_.clear();
        values_.reserve(expected);
    }

    T& operator[](std::uint32_t index) { return values_[index]; }
    const T& operator[](std::uint32_t index) const { return values_[index]; }
    /// One more than the highest index handed out.
    [[nodiscard]] std::size_t extent() const { return values_.size(); }

private:
    std::vector<T> values_;
    std::vector<std::uint32_t> released_;
};

/// A scratch vector. It keeps its capacity so that a steady tick allocates nothing, and copying it
/// copies no elements.
template <class T>
struct WorkBuffer : std::vector<T> {
    WorkBuffer() = default;
    WorkBuffer(const WorkBuffer& /*other*/) : std::vector<T>() {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns nothing.
    WorkBuffer& operator=(const WorkBuffer& /*other*/) { return *this; }
    ~WorkBuffer() = default;

    /// Grows to at least `count` elements, keeping the existing values, and returns the first.
    T* room_for(std::size_t count) {
        if (this->size() < count) [[unlikely]]
            grow(count);
        return this->data();
    }

    /// Clears the buffer, and frees its memory if the allocation is large.
    void shrink() {
        this->clear();
        if (this->capacity() > 4096) this->shrink_to_fit();
    }

private:
    [[gnu::noinline]] void grow(std::size_t count) { this->resize(count + count / 8); }
};

}  // namespace bitstep
