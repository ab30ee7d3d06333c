// Bytes over the wire: chunks down, and pieces up.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "bitstep/host/settings.hpp"
#include "session/session.hpp"

namespace bitstep::host {

/// The part of some bytes that a client asks for.
struct Slice {
    std::uint64_t offset = 0;
    std::uint64_t length = mebibyte;

    static Slice read(json::ObjectReader& params);
    /// How much of it there is in `size` bytes.
    [[nodiscard]] Outcome<std::size_t> length_within(std::uint64_t size) const;
    /// Adds a chunk's keys, and says whether it is the last.
    bool write(Object& result, std::span<const std::byte> data, std::uint64_t size) const;
};

/// A piece of an upload.
struct Piece {
    std::optional<std::string> data;
    std::uint64_t offset = 0;

    static Piece read(json::ObjectReader& params);
    /// Adds it to the caller's upload.
    [[nodiscard]] Outcome<void> store(const Call& call) const;
    /// Adds it as the last piece, and gives up the whole upload.
    [[nodiscard]] Outcome<Bytes> complete(const Call& call) const;
};

}  // namespace bitstep::host
