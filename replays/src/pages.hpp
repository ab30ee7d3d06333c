#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "layout.hpp"

namespace bitstep::replays {

/// Reads the bytes between a replay's signposts, through a buffer.
class PageReader {
public:
    explicit PageReader(const ByteSource& source) : source_(&source) {}

    /// Reads on from `place`. Signposts must name its keyframe, if it has one.
    void start_at(const ReplayPlace& place);
    [[nodiscard]] std::uint64_t offset() const { return offset_; }

    /// Makes `into` the next `count` bytes. It is false if the file ends first, and then `into` has
    /// not grown by more than the file holds.
    FileResult<bool> read(std::uint64_t count, Bytes& into);

    FileResult<bool> has_more();

    /// Whether the last byte that was read lies in a run of zeros that ends the file and is too
    /// long for chance. Some file systems leave that in place of what a power failure lost.
    [[nodiscard]] bool is_in_zero_tail();

    /// The last keyframe at or before `tick` among those that a signpost names.
    [[nodiscard]] FileResult<std::optional<ReplayMark>> find_signposted(Tick tick) const;

private:
    FileResult<bool> pass_signpost();
    /// The next `count` bytes of one page, or fewer at the end of the file.
    FileResult<layout::ByteView> take(std::size_t count);

    const ByteSource* source_;
    std::uint64_t offset_ = 0;
    ReplayMark keyframe_;
    Bytes buffer_;
    std::uint64_t buffer_offset_ = 0;
};

}  // namespace bitstep::replays
