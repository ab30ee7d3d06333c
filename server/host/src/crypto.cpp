#include "crypto.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <climits>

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

std::string to_base64(std::span<const std::byte> bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), octets(bytes.data()),
                    static_cast<int>(bytes.size()));
    return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
    if (text.empty()) return Bytes{};
    // OpenSSL decodes padding as zero bytes, and takes it anywhere.
    const std::size_t padding = text.size() - std::min(text.find('='), text.size());
    if (text.size() % 4 != 0 || text.size() > INT_MAX || padding > 2) return std::nullopt;
    if (padding > 0 && text.back() != '=') return std::nullopt;

    Bytes bytes(text.size() / 4 * 3);
    const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                     octets(text.data()), static_cast<int>(text.size()));
    if (size != static_cast<int>(bytes.size())) return std::nullopt;
    bytes.resize(bytes.size() - padding);
    return bytes;
}

}  // namespace bitstep::host
