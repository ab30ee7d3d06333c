#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace bitstep::movement {

/// An array whose copies share its chunks until one of them writes. Copying it counts one
/// reference, and the first write after that copies the table and one chunk.
template <class Chunk>
class SharedChunks {
public:
    SharedChunks() = default;
    /// All start as one shared `blank`, so a chunk that is never written takes no memory.
    SharedChunks(std::size_t count, const Chunk& blank)
        : table_(std::make_shared<Table>(count, std::make_shared<Chunk>(blank))) {}

    [[nodiscard]] const Chunk& operator[](std::size_t index) const { return *(*table_)[index]; }
    [[nodiscard]] Chunk& to_write(std::size_t index) { return unshared(unshared(table_)[index]); }

private:
    using Table = std::vector<std::shared_ptr<Chunk>>;

    template <class T>
    static T& unshared(std::shared_ptr<T>& pointer) {
        // Counting on a copy, and releasing it, orders our writes after the reads of a former
        // sharer on another core. Reading the count alone would not.
        const bool shared = std::shared_ptr<T>(pointer).use_count() > 2;
        if (shared) pointer = std::make_shared<T>(*pointer);
        return *pointer;
    }

    std::shared_ptr<Table> table_;
};

}  // namespace bitstep::movement
