#include "writer.hpp"

#include <algorithm>

#include "bitstep/internal/loaded_game.hpp"

namespace bitstep::replays {
namespace {

/// A larger body goes out in pieces, so that a keyframe is not held in memory twice.
constexpr std::size_t piece_bytes = std::size_t{256} * 1024;

void write_head(internal::ByteWriter& out, layout::RecordKind kind, std::uint32_t size) {
    const auto kind_byte = static_cast<std::uint8_t>(kind);
    const auto size_byte =
        static_cast<std::uint8_t>(std::min<std::uint32_t>(size, layout::long_size));
    out.u8(kind_byte);
    out.u8(size_byte);
    out.u8(layout::head_check(kind_byte, size_byte));
    if (size_byte == layout::long_size) {
        out.u32(size);
        out.u32(~size);
    }
}

}  // namespace

Status ReplayWriter::header(const World& start) {
    place_.chain = layout::write_preamble(pending_, internal::format_of(start.game()));
    place_.tick = start.tick();
    offset_ = pending_.size();

    body_.clear();
    body_.varint(start.rules());
    body_.text(start.game().name().view());
    body_.varint(start.game().version());
    body_.varint(start.tick());
    if (const GameModule* const module = module_of(start.game())) {
        body_.raw(std::as_bytes(std::span{module->digest.bytes}));
        body_.raw(module->bytes);
    }
    Status written = write_record(layout::RecordKind::header, body_.view());
    // No later body is as large as a module.
    body_ = {};
    return written;
}

Status ReplayWriter::keyframe(layout::ByteView snapshot) {
    return write_record(layout::RecordKind::keyframe, snapshot);
}

Status ReplayWriter::step(layout::ByteView frame, std::uint64_t state_hash,
                          std::uint64_t events_hash) {
    body_.clear();
    body_.raw(frame);
    body_.u64(state_hash);
    body_.u64(events_hash);
    return write_record(layout::RecordKind::step, body_.view());
}

Status ReplayWriter::fault(layout::ByteView frame, const Text& cause) {
    body_.clear();
    body_.raw(frame);
    body_.text(cause.view());
    return write_record(layout::RecordKind::fault, body_.view());
}

Status ReplayWriter::end(std::uint64_t events_hash) {
    body_.clear();
    body_.u64(events_hash);
    return write_record(layout::RecordKind::end, body_.view());
}

Status ReplayWriter::write_record(layout::RecordKind kind, layout::ByteView body) {
    const auto size = static_cast<std::uint32_t>(body.size());
    if (size != body.size()) return Error{"a record would pass the limit of 4 GiB"};
    const std::uint64_t checksum = layout::record_checksum(kind, body, place_.chain);

    framing_.clear();
    write_head(framing_, kind, size);
    put(framing_.view());
    for (; body.size() > piece_bytes; body = body.subspan(piece_bytes)) {
        put(body.first(piece_bytes));
        if (auto written = flush(); !written) return written;
    }
    put(body);
    framing_.clear();
    framing_.u64(checksum);
    put(framing_.view());
    if (auto written = flush(); !written) return written;

    layout::advance(place_, kind, offset_, checksum);
    return {};
}

void ReplayWriter::put(layout::ByteView bytes) {
    while (!bytes.empty()) {
        if (layout::starts_with_sync_marker(offset_)) {
            layout::write_sync_marker(pending_, offset_, place_.keyframe);
            offset_ += layout::sync_marker_bytes;
        }
        const std::size_t count = std::min(bytes.size(), layout::rest_of_page(offset_));
        pending_.raw(bytes.first(count));
        offset_ += count;
        bytes = bytes.subspan(count);
    }
}

Status ReplayWriter::flush() {
    Status written = sink_->write(pending_.view());
    pending_.clear();
    return written;
}

}  // namespace bitstep::replays
