#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "layout.hpp"

namespace bitstep::replays {

/// Reads the bytes between a replay's sync markers, through a buffer.
class PageReader {
public:
    explicit PageReader(const ByteSource& source) : source_(&source) {}

    /// Continues reading from `place`. If it has a keyframe, sync markers must point to that.
    void start_at(const ReplayPlace& place);
    [[nodiscard]] std::uint64_t offset() const { return offset_; }

    /// Reads the next `count` bytes into `into`. Returns false if the file ends first. `into` never
    /// grows by more than the file holds.
    FileResult<bool> read(std::uint64_t count, Bytes& into);

    FileResult<bool> has_more();

    /// Whether the last byte read is in a long run of zeros that ends the file. Some file systems
    /// leave zeros in place of the data that a power failure lost.
    [[nodiscard]] bool is_in_zero_tail();

    /// The last keyframe at or before `tick` that a sync marker points to.
    [[nodiscard]] FileResult<std::optional<ReplayMark>> find_marked_keyframe(Tick tick) const;

private:
    FileResult<bool> pass_sync_marker();
    /// The next `count` bytes of one page, or fewer at the end of the file.
    FileResult<layout::ByteView> take(std::size_t count);

    const ByteSource* source_;
    std::uint64_t offset_ = 0;
    ReplayMark keyframe_;
    Bytes buffer_;
    std::uint64_t buffer_offset_ = 0;
};

}  // namespace bitstep::replays
