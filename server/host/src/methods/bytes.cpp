#include "methods/bytes.hpp"

#include <algorithm>
#include <utility>

#include "context.hpp"
#include "crypto.hpp"

namespace bitstep::host {

Slice Slice::read(json::ObjectReader& params) {
    Slice slice;
    params.optional("offset", slice.offset);
    params.optional("length", slice.length, {1, chunk_bytes_max});
    return slice;
}

Outcome<std::size_t> Slice::length_within(std::uint64_t size) const {
    if (offset > size) return bad_parameter("offset", fmt::format("there are only {} bytes", size));
    return std::min(length, size - offset);
}

bool Slice::write(Object& result, std::span<const std::byte> data, std::uint64_t size) const {
    const bool is_last = offset + data.size() >= size;
    result.field("size", size).field("offset", offset).field("eof", is_last);
    result.field("data", to_base64(data));
    return is_last;
}

Piece Piece::read(json::ObjectReader& params) {
    Piece piece;
    params.optional("data", piece.data);
    params.optional("offset", piece.offset);
    return piece;
}

Outcome<void> Piece::store(const Call& call) const {
    Bytes& upload = call->scratch().upload;
    if (offset != 0 && offset != upload.size()) {
        return bad_parameter(
            "offset", fmt::format("expected 0, or the {} bytes uploaded so far", upload.size()));
    }
    const std::optional<Bytes> bytes = data ? from_base64(*data) : std::nullopt;
    if (!bytes) return bad_parameter("data", "expected base64");

    const Settings& settings = call->context().settings;
    const bool is_owner = call->scratch().grant.role == Role::owner;
    const std::size_t limit = is_owner ? settings.upload_bytes_max : settings.desync_bytes_max;
    if (offset + bytes->size() > limit) {
        upload = Bytes{};
        return refusal("limit", "an upload has a limit of {} bytes", limit);
    }
    upload.resize(offset);
    upload.insert(upload.end(), bytes->begin(), bytes->end());
    return {};
}

Outcome<Bytes> Piece::complete(const Call& call) const {
    if (const Outcome<void> stored = store(call); !stored) return stored.error();
    return std::exchange(call->scratch().upload, {});
}

}  // namespace bitstep::host
