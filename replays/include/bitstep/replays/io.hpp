// Where replays are written to and read from: a real file, memory, or a host's own disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "bitstep/result.hpp"
#include "bitstep/state/snapshot.hpp"

namespace bitstep {

/// An append-only output.
class ByteSink {
public:
    virtual ~ByteSink() = default;

    /// Appends all the bytes. After an error, any first part of them may have been written.
    virtual Status write(std::span<const std::byte> bytes) = 0;
};

/// Bytes that may grow at their end while they are read, and otherwise never change.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    [[nodiscard]] virtual Result<std::uint64_t> size() const = 0;
    /// Fills `into` from `offset` on and returns the count, which is less only at the end.
    [[nodiscard]] virtual Result<std::size_t> read(std::uint64_t offset,
                                                   std::span<std::byte> into) const = 0;
};

/// Refuses 4 GiB or more before it reads any, since no snapshot or record is that large.
Result<Bytes> read_all(const ByteSource& source);

/// A file that is held in memory.
class MemoryFile final : public ByteSink, public ByteSource {
public:
    explicit MemoryFile(Bytes bytes = {}) : bytes_(std::move(bytes)) {}

    [[nodiscard]] const Bytes& bytes() const { return bytes_; }

    Status write(std::span<const std::byte> bytes) override;
    [[nodiscard]] Result<std::uint64_t> size() const override;
    [[nodiscard]] Result<std::size_t> read(std::uint64_t offset,
                                           std::span<std::byte> into) const override;

private:
    Bytes bytes_;
};

}  // namespace bitstep
