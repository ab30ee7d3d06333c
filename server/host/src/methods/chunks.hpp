// Downloads and uploads, in chunks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "bitstep/host/settings.hpp"
#include "session/session.hpp"

namespace bitstep::host {

/// The part of some bytes that a client asks for.
struct ChunkRange {
    std::uint64_t offset = 0;
    std::uint64_t length = mebibyte;

    static ChunkRange read(json::ObjectReader& params);
    /// The length of this range within `size` bytes.
    [[nodiscard]] RpcResult<std::size_t> length_within(std::uint64_t size) const;
    /// Adds a chunk's keys, and says whether it is the last.
    bool write(ObjectBuilder& result, std::span<const std::byte> data, std::uint64_t size) const;
};

/// A part of an upload.
struct UploadChunk {
    std::optional<std::string> data;
    std::uint64_t offset = 0;

    static UploadChunk read(json::ObjectReader& params);
    /// Adds this chunk to the caller's upload.
    [[nodiscard]] RpcResult<void> store(const Call& call) const;
    /// Adds this chunk as the last, and takes the upload out of the session.
    [[nodiscard]] RpcResult<SessionState::Upload> complete(const Call& call) const;
};

}  // namespace bitstep::host
