// All that the host takes from OpenSSL.
#pragma once

#include <string>
#include <string_view>

#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

/// 128 random bits, as hex digits.
[[nodiscard]] std::string random_secret(Runtime& runtime);
/// SHA-256, as hex digits.
[[nodiscard]] std::string digest_of(std::string_view text);
/// HMAC-SHA-256, as hex digits.
[[nodiscard]] std::string signature_of(std::string_view text, std::string_view key);
/// In a time that does not tell where they differ.
[[nodiscard]] bool same_secret(std::string_view a, std::string_view b);

}  // namespace bitstep::host
