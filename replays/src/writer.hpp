#pragma once

#include <cstdint>

#include "layout.hpp"

namespace bitstep::replays {

/// Appends records to a replay, each with one write unless it is very large. After an error the
/// file may end in a torn record, so nothing more may be written.
class ReplayWriter {
public:
    /// `place` is the end of what the sink already holds.
    explicit ReplayWriter(ByteSink& sink, const ReplayPlace& place = {})
        : sink_(&sink), place_(place), offset_(place.offset) {}

    /// The first thing in a file. A keyframe of the same world must follow.
    Status header(const World& start);
    Status keyframe(layout::ByteView snapshot);
    /// Frames are in their canonical encoding.
    Status step(layout::ByteView frame, std::uint64_t state_hash, std::uint64_t events_hash);
    Status fault(layout::ByteView frame, const Text& cause);
    Status end(std::uint64_t events_hash);

    [[nodiscard]] const ReplayPlace& place() const { return place_; }

private:
    Status write_record(layout::RecordKind kind, layout::ByteView body);
    /// Adds bytes to `pending_`, with a sync marker wherever a page starts.
    void put(layout::ByteView bytes);
    Status flush();

    ByteSink* sink_;
    ReplayPlace place_;
    /// Where in the file `pending_` ends.
    std::uint64_t offset_;
    internal::ByteWriter body_;
    internal::ByteWriter framing_;
    internal::ByteWriter pending_;
};

}  // namespace bitstep::replays
