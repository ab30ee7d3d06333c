// The constants of the replay format, which docs/reference/replay-format.md describes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "bitstep/internal/bytes.hpp"
#include "bitstep/replays/reader.hpp"

namespace bitstep::layout {

using internal::ByteView;

/// A transfer in text mode changes the high byte or the line ends, which reveals it.
inline constexpr std::array<std::uint8_t, 8> magic{0x89, 'B', 'S', 'R', '\r', '\n', 0x1A, '\n'};
/// The magic number, the format version and their checksum, which every format will keep.
inline constexpr std::size_t preamble_bytes = 20;

enum class RecordKind : std::uint8_t {
    header = 'H',
    keyframe = 'K',
    step = 'T',
    fault = 'F',
    end = 'E'
};

inline constexpr std::size_t head_bytes = 3;
/// In a head's size byte, says that a 32-bit size and its complement follow.
inline constexpr std::uint8_t long_size = 255;
inline constexpr std::size_t long_size_bytes = 8;
inline constexpr std::size_t checksum_bytes = 8;

/// Protects a record's size, so that a corrupted size is never mistaken for a truncated file.
constexpr std::uint8_t head_check(std::uint8_t kind, std::uint8_t size) {
    return static_cast<std::uint8_t>(~(kind ^ size));
}

inline std::uint64_t record_checksum(RecordKind kind, ByteView body, std::uint64_t chain) {
    return internal::checksum(body, chain + static_cast<std::uint8_t>(kind));
}

/// Moves `place` past a record that ends at `offset`.
void advance(ReplayPlace& place, RecordKind kind, std::uint64_t offset, std::uint64_t checksum);

/// Writes the preamble, and returns its checksum, with which the chain starts.
std::uint64_t write_preamble(internal::ByteWriter& out, std::uint32_t format);

// Every page but the first starts with a sync marker, even in the middle of a record. The marker
// points to the last complete keyframe. Markers are at fixed offsets, so a reader can binary-search
// a truncated or growing file, and no frame data can be mistaken for one.
inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t sync_marker_bytes = 32;

constexpr bool starts_with_sync_marker(std::uint64_t offset) {
    return offset > 0 && offset % page_bytes == 0;
}

constexpr std::size_t rest_of_page(std::uint64_t offset) {
    return page_bytes - static_cast<std::size_t>(offset % page_bytes);
}

/// Appends the sync marker for file position `offset`.
void write_sync_marker(internal::ByteWriter& out, std::uint64_t offset, const ReplayMark& keyframe);
/// Nothing if it is damaged or cut off.
std::optional<ReplayMark> read_sync_marker(ByteView bytes, std::uint64_t offset);

}  // namespace bitstep::layout
