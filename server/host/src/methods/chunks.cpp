#include "methods/chunks.hpp"

#include <algorithm>
#include <utility>

#include "bitstep/internal/base64.hpp"
#include "context.hpp"

namespace bitstep::host {
namespace {

std::size_t upload_bytes_max(const Call& call) {
    if (call->is_owner()) return call->context().settings.upload_bytes_max;
    const std::optional<SessionState::Desync>& desync = call->state().desync;
    return desync ? desync->upload_bytes_max : 0;
}

RpcResult<void> grow(const Call& call, std::size_t capacity) {
    SessionState::Upload& upload = call->state().upload;
    upload.lease.reset();
    RpcResult<MemoryLease> lease = call->reserve(capacity);
    if (!lease) return lease.error();
    upload.bytes.reserve(capacity);
    upload.lease = *std::move(lease);
    return {};
}

}  // namespace

ChunkRange ChunkRange::read(json::ObjectReader& params) {
    ChunkRange range;
    params.optional("offset", range.offset);
    params.optional("length", range.length, {1, chunk_bytes_max});
    return range;
}

RpcResult<std::size_t> ChunkRange::length_within(std::uint64_t size) const {
    if (offset > size) return bad_parameter("offset", fmt::format("there are only {} bytes", size));
    return std::min(length, size - offset);
}

bool ChunkRange::write(ObjectBuilder& result, std::span<const std::byte> data,
                       std::uint64_t size) const {
    const bool is_last = offset + data.size() >= size;
    result.field("size", size).field("offset", offset).field("eof", is_last);
    result.field("data", internal::to_base64(data));
    return is_last;
}

UploadChunk UploadChunk::read(json::ObjectReader& params) {
    UploadChunk chunk;
    params.optional("data", chunk.data);
    params.optional("offset", chunk.offset);
    return chunk;
}

RpcResult<void> UploadChunk::store(const Call& call) const {
    SessionState& state = call->state();
    Bytes& upload = state.upload.bytes;
    if (offset != 0 && offset != upload.size()) {
        return bad_parameter(
            "offset", fmt::format("expected 0, or the {} bytes uploaded so far", upload.size()));
    }
    const std::optional<Bytes> bytes = data ? internal::from_base64(*data) : std::nullopt;
    if (!bytes) return bad_parameter("data", "expected base64");

    const std::size_t size = offset + bytes->size();
    const std::size_t limit = upload_bytes_max(call);
    RpcResult<void> fits = size <= limit
                               ? RpcResult<void>{}
                               : refusal("limit", "this upload has a limit of {} bytes", limit);
    if (fits && size > upload.capacity())
        fits = grow(call, std::clamp(2 * upload.capacity(), size, limit));
    if (!fits) {
        state.upload = {};
        return fits;
    }
    upload.resize(offset);
    upload.insert(upload.end(), bytes->begin(), bytes->end());
    return {};
}

RpcResult<SessionState::Upload> UploadChunk::complete(const Call& call) const {
    if (const RpcResult<void> stored = store(call); !stored) return stored.error();
    return std::exchange(call->state().upload, {});
}

}  // namespace bitstep::host
