// Base64 as in RFC 4648, with padding. It does not use OpenSSL, which the WebAssembly build lacks.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitstep::internal {

[[nodiscard]] std::string to_base64(std::span<const std::byte> bytes);

/// Returns nothing if the padding is wrong, or the text has white space or any other stray byte.
[[nodiscard]] std::optional<std::vector<std::byte>> from_base64(std::string_view text);

}  // namespace bitstep::internal
