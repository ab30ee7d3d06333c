#include "crypto.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <array>
#include <span>

#include "bitstep/result.hpp"

namespace bitstep::host {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

const unsigned char* octets(const void* data) {
    return static_cast<const unsigned char*>(data);
}

std::string to_hex(std::span<const unsigned char> bytes) {
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

std::string random_secret(Runtime& runtime) {
    std::array<unsigned char, 16> bits{};
    runtime.fill_random(std::as_writable_bytes(std::span{bits}));
    return to_hex(bits);
}

std::string digest_of(std::string_view text) {
    Digest digest{};
    const auto* made = SHA256(octets(text.data()), text.size(), digest.data());
    BITSTEP_ASSERT(made != nullptr);
    return to_hex(digest);
}

std::string signature_of(std::string_view text, std::string_view key) {
    Digest digest{};
    const auto* made = HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
                            octets(text.data()), text.size(), digest.data(), nullptr);
    BITSTEP_ASSERT(made != nullptr);
    return to_hex(digest);
}

bool same_secret(std::string_view a, std::string_view b) {
    // Digests have one length, so the time does not tell the secret's either.
    const std::string first = digest_of(a);
    const std::string second = digest_of(b);
    return CRYPTO_memcmp(first.data(), second.data(), first.size()) == 0;
}

}  // namespace bitstep::host
