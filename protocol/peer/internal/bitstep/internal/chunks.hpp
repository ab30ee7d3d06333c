// Bytes on the wire: base64, in pieces that fit a message.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/internal/rpc_params.hpp"
#include "bitstep/state/snapshot.hpp"

namespace bitstep::internal {

/// The most bytes of an upload that fit any client's message.
inline constexpr std::size_t piece_bytes_max = 45'000;

/// Adds `data` and `offset` for the piece of `whole` that starts at `offset`.
json::ObjectBuilder with_piece(json::ObjectBuilder params, std::span<const std::byte> whole,
                               std::size_t offset);

/// Appends a chunk that a server sent to the chunks before it, and returns whether it is the last.
Result<bool> append_chunk(const json::Tree& chunk, Bytes& whole);

}  // namespace bitstep::internal
