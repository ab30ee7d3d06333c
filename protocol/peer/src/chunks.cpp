#include "bitstep/internal/chunks.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "bitstep/internal/json_reader.hpp"

namespace bitstep::internal {
namespace {

// Written out because WebAssembly has no system library for it.
constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string to_base64(std::span<const std::byte> bytes) {
    std::string text;
    std::uint32_t bits = 0;
    int count = 0;
    for (const std::byte byte : bytes) {
        bits = bits << 8 | std::to_integer<std::uint32_t>(byte);
        for (count += 8; count >= 6; count -= 6) text += base64_digits[bits >> (count - 6) & 63];
    }
    if (count > 0) text += base64_digits[bits << (6 - count) & 63];
    text.append((4 - text.size() % 4) % 4, '=');
    return text;
}

bool append_base64(std::string_view text, Bytes& bytes) {
    std::uint32_t bits = 0;
    int count = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        const std::size_t value = base64_digits.find(digit);
        if (value == std::string_view::npos) return false;
        bits = bits << 6 | static_cast<std::uint32_t>(value);
        count += 6;
        if (count < 8) continue;
        count -= 8;
        bytes.push_back(static_cast<std::byte>(bits >> count));
    }
    return true;
}

}  // namespace

Params with_piece(Params params, std::span<const std::byte> whole, std::size_t offset) {
    const auto piece = whole.subspan(offset, std::min(piece_bytes_max, whole.size() - offset));
    params.add("data", to_base64(piece)).add("offset", offset);
    return params;
}

Result<bool> append_chunk(const json::Tree& chunk, Bytes& whole) {
    std::string data;
    std::uint64_t offset = 0;
    bool last = false;
    json::ObjectReader reader{chunk};
    reader.required("data", data);
    reader.required("offset", offset);
    reader.required("eof", last);
    if (const Status status = reader.status(); !status) return status.error();
    if (offset != whole.size()) return Error{"expected the next chunk", "/offset"};
    if (!append_base64(data, whole)) return Error{"expected base64", "/data"};
    if (!last && offset == whole.size()) return Error{"expected some bytes", "/data"};
    return last;
}

}  // namespace bitstep::internal
