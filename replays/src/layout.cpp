#include "layout.hpp"

namespace bitstep::layout {

void advance(ReplayPlace& place, RecordKind kind, std::uint64_t offset, std::uint64_t checksum) {
    if (kind == RecordKind::keyframe) place.keyframe = {place.offset, place.chain, place.tick};
    if (kind == RecordKind::step) ++place.tick;
    place.offset = offset;
    place.chain = checksum;
}

std::uint64_t write_preamble(internal::ByteWriter& out, std::uint32_t format) {
    out.raw(std::as_bytes(std::span{magic}));
    out.u32(format);
    const std::uint64_t checksum = internal::checksum(out.view());
    out.u64(checksum);
    return checksum;
}

void write_sync_marker(internal::ByteWriter& out, std::uint64_t offset,
                       const ReplayMark& keyframe) {
    const std::size_t start = out.size();
    out.u64(keyframe.offset);
    out.u64(keyframe.chain);
    out.u64(keyframe.tick);
    out.u64(internal::checksum(out.view().subspan(start), offset));
}

std::optional<ReplayMark> read_sync_marker(ByteView bytes, std::uint64_t offset) {
    internal::ByteReader in{bytes};
    const ReplayMark keyframe{.offset = in.u64(), .chain = in.u64(), .tick = in.u64()};
    const std::uint64_t checksum = in.u64();
    if (in.failed() || keyframe.offset >= offset) return std::nullopt;
    if (checksum != internal::checksum(bytes.first(sync_marker_bytes - checksum_bytes), offset)) {
        return std::nullopt;
    }
    return keyframe;
}

}  // namespace bitstep::layout
