#include "bitstep/replays/io.hpp"

#include <algorithm>

namespace bitstep {

Result<Bytes> read_all(const ByteSource& source) {
    const auto size = source.size();
    if (!size) return size.error();
    Bytes bytes;
    if (*size > UINT32_MAX) return Error{"is too large: the limit is 4 GiB"};
    if (*size > bytes.max_size()) return Error{"is too large to read"};
    bytes.resize(static_cast<std::size_t>(*size));
    const auto count = source.read(0, bytes);
    if (!count) return count.error();
    bytes.resize(*count);
    return bytes;
}

Status MemoryFile::write(std::span<const std::byte> bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return {};
}

Result<std::uint64_t> MemoryFile::size() const {
    return bytes_.size();
}

Result<std::size_t> MemoryFile::read(std::uint64_t offset, std::span<std::byte> into) const {
    if (offset >= bytes_.size()) return 0;
    const auto rest = std::span{bytes_}.subspan(static_cast<std::size_t>(offset));
    const std::size_t count = std::min(rest.size(), into.size());
    std::copy_n(rest.begin(), count, into.begin());
    return count;
}

}  // namespace bitstep
