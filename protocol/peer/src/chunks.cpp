#include "bitstep/internal/chunks.hpp"

#include <algorithm>
#include <cstdint>

#include "bitstep/internal/base64.hpp"
#include "bitstep/internal/json_reader.hpp"

namespace bitstep::internal {

json::ObjectBuilder with_piece(json::ObjectBuilder params, std::span<const std::byte> whole,
                               std::size_t offset) {
    const auto piece = whole.subspan(offset, std::min(piece_bytes_max, whole.size() - offset));
    params.field("data", to_base64(piece)).field("offset", offset);
    return params;
}

Result<bool> append_chunk(const json::Tree& chunk, Bytes& whole) {
    std::string data;
    std::uint64_t offset = 0;
    bool last = false;
    json::ObjectReader reader{chunk};
    reader.required("data", data);
    reader.required("offset", offset);
    reader.required("eof", last);
    if (const Status status = reader.status(); !status) return status.error();
    if (offset != whole.size()) return Error{"expected the next chunk", "/offset"};
    const std::optional<Bytes> bytes = from_base64(data);
    if (!bytes) return Error{"expected base64", "/data"};
    if (!last && bytes->empty()) return Error{"expected some bytes", "/data"};
    whole.insert(whole.end(), bytes->begin(), bytes->end());
    return last;
}

}  // namespace bitstep::internal
