#include "pages.hpp"

#include <algorithm>
#include <array>

#include "file_errors.hpp"

namespace bitstep::replays {
namespace {

constexpr std::size_t buffer_bytes = 4 * layout::page_bytes;

}  // namespace

void PageReader::start_at(const ReplayPlace& place) {
    offset_ = place.offset;
    keyframe_ = place.keyframe;
}

FileResult<bool> PageReader::read(std::uint64_t count, Bytes& into) {
    into.clear();
    if (count > buffer_bytes) {
        const auto size = source_->size();
        if (!size) return io_error(size.error());
        if (offset_ + count > *size) return false;
        if (count > into.max_size()) return io_error({"a record is too large to read"});
        into.reserve(static_cast<std::size_t>(count));
    }
    while (into.size() < count) {
        if (layout::starts_with_sync_marker(offset_)) {
            if (auto passed = pass_sync_marker(); !passed || !*passed) return passed;
        }
        const std::size_t wanted =
            std::min(static_cast<std::size_t>(count) - into.size(), layout::rest_of_page(offset_));
        const auto bytes = take(wanted);
        if (!bytes) return bytes.error();
        if (bytes->size() < wanted) return false;
        into.insert(into.end(), bytes->begin(), bytes->end());
    }
    return true;
}

FileResult<bool> PageReader::has_more() {
    const auto bytes = take(1);
    if (!bytes) return bytes.error();
    return !bytes->empty();
}

bool PageReader::is_in_zero_tail() {
    const auto size = source_->size();
    if (!size || *size < layout::checksum_bytes) return false;
    offset_ = std::min(offset_ - 1, *size - layout::checksum_bytes);
    while (offset_ < *size) {
        const auto bytes = take(layout::rest_of_page(offset_));
        if (!bytes || bytes->empty()) return false;
        if (std::ranges::any_of(*bytes, [](std::byte byte) { return byte != std::byte{0}; })) {
            return false;
        }
    }
    return true;
}

FileResult<std::optional<ReplayMark>> PageReader::find_marked_keyframe(Tick tick) const {
    const auto size = source_->size();
    if (!size) return io_error(size.error());
    std::optional<ReplayMark> found;
    std::uint64_t first_page = 1;
    std::uint64_t end_page = *size / layout::page_bytes + 1;
    while (first_page < end_page) {
        const std::uint64_t page = first_page + (end_page - first_page) / 2;
        const std::uint64_t offset = page * layout::page_bytes;
        std::array<std::byte, layout::sync_marker_bytes> bytes{};
        const auto count = source_->read(offset, bytes);
        if (!count) return io_error(count.error());
        // Search only before a damaged sync marker. A read that crosses it reports the damage.
        const auto keyframe = layout::read_sync_marker(std::span{bytes}.first(*count), offset);
        if (keyframe && keyframe->tick <= tick) {
            if (keyframe->offset != 0) found = keyframe;
            first_page = page + 1;
        } else {
            end_page = page;
        }
    }
    return found;
}

FileResult<bool> PageReader::pass_sync_marker() {
    const std::uint64_t offset = offset_;
    const auto bytes = take(layout::sync_marker_bytes);
    if (!bytes) return bytes.error();
    if (bytes->size() < layout::sync_marker_bytes) return false;
    const auto keyframe = layout::read_sync_marker(*bytes, offset);
    if (!keyframe || (keyframe_.offset != 0 && *keyframe != keyframe_)) {
        return damaged("the sync marker at byte " + std::to_string(offset) + " is wrong");
    }
    return true;
}

FileResult<layout::ByteView> PageReader::take(std::size_t count) {
    if (offset_ < buffer_offset_ || offset_ + count > buffer_offset_ + buffer_.size()) {
        buffer_offset_ = offset_;
        buffer_.resize(buffer_bytes);
        const auto filled = source_->read(offset_, buffer_);
        buffer_.resize(filled ? *filled : 0);
        if (!filled) return io_error(filled.error());
    }
    const auto rest =
        std::span{buffer_}.subspan(static_cast<std::size_t>(offset_ - buffer_offset_));
    const layout::ByteView bytes = rest.first(std::min(count, rest.size()));
    offset_ += bytes.size();
    return bytes;
}

}  // namespace bitstep::replays
