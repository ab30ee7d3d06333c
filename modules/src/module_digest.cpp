// SHA-256, as FIPS 180-4 specifies it. No packaged library also builds for WebAssembly.
#include <algorithm>
#include <bit>
#include <charconv>

#include "bitstep/modules.hpp"

namespace bitstep {
namespace {

constexpr std::size_t sha_block_bytes = 64;
using ShaState = std::array<std::uint32_t, 8>;

/// The first 32 fraction bits of the square or cube roots of the first primes.
template <std::size_t Count>
constexpr std::array<std::uint32_t, Count> roots_of_primes(int degree) {
    std::array<std::uint32_t, Count> roots{};
    std::size_t found = 0;
    for (int candidate = 2; found < Count; ++candidate) {
        int divisor = 2;
        while (candidate % divisor != 0) ++divisor;
        if (divisor < candidate) continue;
        detail::Wide root = 0;
        for (int bit = 35; bit >= 0; --bit) {
            const detail::Wide tried = root | detail::Wide{1} << bit;
            const detail::Wide power = tried * tried * (degree == 3 ? tried : 1);
            if (power <= detail::Wide{candidate} << (32 * degree)) root = tried;
        }
        roots[found++] = static_cast<std::uint32_t>(root);
    }
    return roots;
}

constexpr ShaState sha_initial_state = roots_of_primes<8>(2);
constexpr auto sha_round_constants = roots_of_primes<64>(3);

std::array<std::uint32_t, 64> message_schedule(const std::byte* block) {
    std::array<std::uint32_t, 64> words{};
    for (std::size_t i = 0; i < sha_block_bytes; ++i) {
        words[i / 4] = words[i / 4] << 8 | std::to_integer<std::uint32_t>(block[i]);
    }
    for (std::size_t t = 16; t < words.size(); ++t) {
        const std::uint32_t x = words[t - 15];
        const std::uint32_t y = words[t - 2];
        words[t] = words[t - 16] + (std::rotr(x, 7) ^ std::rotr(x, 18) ^ x >> 3) + words[t - 7] +
                   (std::rotr(y, 17) ^ std::rotr(y, 19) ^ y >> 10);
    }
    return words;
}

void compress_block(ShaState& state, const std::byte* block) {
    const std::array<std::uint32_t, 64> words = message_schedule(block);
    ShaState next = state;
    for (std::size_t t = 0; t < words.size(); ++t) {
        const auto [a, b, c, d, e, f, g, h] = next;
        const std::uint32_t t1 = h + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) +
                                 ((e & f) ^ (~e & g)) + sha_round_constants[t] + words[t];
        const std::uint32_t t2 =
            (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        next = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    for (std::size_t i = 0; i < state.size(); ++i) state[i] += next[i];
}

}  // namespace

ModuleDigest ModuleDigest::of(std::span<const std::byte> file) {
    ShaState state = sha_initial_state;
    const std::uint64_t bits = std::uint64_t{8} * file.size();
    for (; file.size() >= sha_block_bytes; file = file.subspan(sha_block_bytes)) {
        compress_block(state, file.data());
    }
    // The rest is followed by a 1 bit, zeros, and the length, in one block or two.
    std::array<std::byte, 2 * sha_block_bytes> tail{};
    *std::ranges::copy(file, tail.begin()).out = std::byte{0x80};
    const std::size_t end = file.size() + 9 <= sha_block_bytes ? sha_block_bytes : tail.size();
    for (std::size_t i = 0; i < 8; ++i) tail[end - 1 - i] = static_cast<std::byte>(bits >> 8 * i);
    for (std::size_t at = 0; at < end; at += sha_block_bytes) compress_block(state, &tail[at]);

    ModuleDigest digest;
    for (std::size_t i = 0; i < digest.bytes.size(); ++i) {
        digest.bytes[i] = static_cast<std::uint8_t>(state[i / 4] >> (24 - 8 * (i % 4)));
    }
    return digest;
}

std::optional<ModuleDigest> ModuleDigest::from_hex(std::string_view text) {
    ModuleDigest digest;
    if (text.size() != 2 * digest.bytes.size()) return std::nullopt;
    for (std::size_t i = 0; i < digest.bytes.size(); ++i) {
        const char* const pair = &text[2 * i];
        if (std::from_chars(pair, pair + 2, digest.bytes[i], 16).ptr != pair + 2)
            return std::nullopt;
    }
    return digest;
}

std::string ModuleDigest::hex() const {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const std::uint8_t byte : bytes) text += {digits[byte / 16], digits[byte % 16]};
    return text;
}

}  // namespace bitstep
