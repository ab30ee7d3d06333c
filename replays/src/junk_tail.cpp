#include "junk_tail.hpp"

#include <algorithm>
#include <array>

#include "layout.hpp"

namespace bitstep::replays {
namespace {

/// The first bytes of another source.
class PrefixSource final : public ByteSource {
public:
    PrefixSource(const ByteSource& whole, std::uint64_t size) : whole_(&whole), size_(size) {}

    [[nodiscard]] Result<std::uint64_t> size() const override { return size_; }
    [[nodiscard]] Result<std::size_t> read(std::uint64_t offset,
                                           std::span<std::byte> into) const override {
        const std::uint64_t left = size_ - std::min(offset, size_);
        const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), left));
        return whole_->read(offset, into.first(count));
    }

private:
    const ByteSource* whole_;
    std::uint64_t size_;
};

/// Bytes that have the head and the length of a record.
struct RecordCandidate {
    layout::RecordKind kind{};
    layout::ByteView body;
    std::uint64_t checksum = 0;
    /// With its head and checksum.
    std::size_t size = 0;

    [[nodiscard]] bool follows(std::uint64_t chain) const {
        return layout::record_checksum(kind, body, chain) == checksum;
    }
};

struct RecordHead {
    layout::RecordKind kind{};
    std::uint32_t body_size = 0;
};

std::optional<RecordHead> read_head(internal::ByteReader& in) {
    const std::uint8_t kind = in.u8();
    const std::uint8_t size_byte = in.u8();
    if (in.u8() != layout::head_check(kind, size_byte)) return std::nullopt;
    const std::uint32_t size = size_byte == layout::long_size ? in.u32() : size_byte;
    if (size_byte == layout::long_size && size != ~in.u32()) return std::nullopt;
    return RecordHead{static_cast<layout::RecordKind>(kind), size};
}

/// Whether these bytes may be only the first part of one record.
bool is_unfinished(layout::ByteView bytes) {
    internal::ByteReader in{bytes};
    const auto head = read_head(in);
    return in.failed() ||
           (head && in.remaining() < std::uint64_t{head->body_size} + layout::checksum_bytes);
}

std::optional<RecordCandidate> candidate_at(layout::ByteView bytes) {
    internal::ByteReader in{bytes};
    const auto head = read_head(in);
    if (!head) return std::nullopt;
    const layout::ByteView body = in.raw(head->body_size);
    const std::uint64_t checksum = in.u64();
    if (in.failed()) return std::nullopt;
    return RecordCandidate{head->kind, body, checksum, bytes.size() - in.remaining()};
}

/// `tail` has no sync markers, and `chain` is that of the record before it.
bool holds_record(layout::ByteView tail, std::uint64_t chain) {
    if (const auto first = candidate_at(tail)) {
        // The damaged bytes may be the checksum that the second record's checksum chains from.
        const auto second = candidate_at(tail.subspan(first->size));
        const std::uint64_t mended = layout::record_checksum(first->kind, first->body, chain);
        if (first->checksum == mended || (second && second->follows(mended))) return true;
    }
    // A record's checksum chains from the checksum just before it.
    for (std::size_t at = layout::checksum_bytes; at < tail.size(); ++at) {
        const auto found = candidate_at(tail.subspan(at));
        internal::ByteReader before{tail.subspan(at - layout::checksum_bytes)};
        if (found && found->follows(before.u64())) return true;
    }
    return false;
}

FileResult<bool> is_junk_from(const ByteSource& source, const ReplayMark& end) {
    Bytes tail;
    std::array<std::byte, layout::page_bytes> page{};
    for (std::uint64_t offset = end.offset;;) {
        const auto count = source.read(offset, std::span{page}.first(layout::rest_of_page(offset)));
        if (!count) return io_error(count.error());
        if (*count == 0) return !holds_record(tail, end.chain);
        layout::ByteView bytes = std::span{page}.first(*count);
        if (layout::starts_with_sync_marker(offset)) {
            // A valid sync marker inside the first record may precede the torn write.
            if (layout::read_sync_marker(bytes, offset) && !is_unfinished(tail)) return false;
            bytes = bytes.subspan(std::min(bytes.size(), layout::sync_marker_bytes));
        }
        tail.insert(tail.end(), bytes.begin(), bytes.end());
        offset += *count;
    }
}

}  // namespace

FileResult<std::optional<ReplaySummary>> summarize_before_junk(const ByteSource& source) {
    auto reader = ReplayReader::open(source);
    if (!reader) return reader.error();
    if (auto found = reader->seek(ReplayReader::last_tick); !found) return found.error();
    std::optional<ReplayMark> end;
    auto record = reader->next();
    for (; record && !std::holds_alternative<record::None>(*record); record = reader->next()) {
        end = reader->place();
    }
    if (!record && record.error().kind != FileError::Kind::damaged) return record.error();
    if (!end) return std::optional<ReplaySummary>{};

    const auto is_junk = is_junk_from(source, *end);
    if (!is_junk) return is_junk.error();
    if (!*is_junk) return std::optional<ReplaySummary>{};
    const auto summary = summarize(PrefixSource{source, end->offset});
    if (!summary) return summary.error();
    return std::optional{*summary};
}

}  // namespace bitstep::replays
