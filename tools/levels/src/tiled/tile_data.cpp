#include "tiled/tile_data.hpp"

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <string>

#include "bitstep/internal/base64.hpp"
#include "bitstep/internal/plain_text.hpp"

namespace bitstep::levels {

namespace {

using ByteBuffer = std::vector<std::byte>;

constexpr std::size_t gid_bytes = 4;

std::vector<std::uint32_t> decode_csv(const JsonValue& data, std::size_t count) {
    const std::string text = data.text();
    std::vector<std::uint32_t> gids;
    for (std::string_view rest = internal::trimmed(text); !rest.empty();) {
        const std::string_view field = rest.substr(0, rest.find(','));
        const auto gid = internal::parse_integer<std::uint32_t>(internal::trimmed(field));
        if (!gid) {
            data.fail(fmt::format("cell {}: expected a whole number from 0 to {}, and then a comma",
                                  gids.size() + 1, UINT32_MAX));
        }
        gids.push_back(*gid);
        rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    }
    if (gids.size() != count)
        data.fail(fmt::format("expected {} cells, found {}", count, gids.size()));
    return gids;
}

ByteBuffer decode_base64(const JsonValue& data) {
    std::string text = data.text();
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    std::optional<ByteBuffer> bytes = internal::from_base64(text);
    if (!bytes) data.fail("not base64");
    return *std::move(bytes);
}

[[noreturn]] void fail_oversized(const JsonValue& data, std::size_t size) {
    data.fail(fmt::format("unpacks to more than its {} cells", size / gid_bytes));
}

// Both decompressors write to a buffer of the expected size, which stops decompression bombs.
ByteBuffer decompress_zlib_or_gzip(const JsonValue& data, ByteBuffer packed, std::size_t size) {
    constexpr int zlib_or_gzip = MAX_WBITS + 32;
    // If the spare byte is written, there is too much data.
    ByteBuffer bytes(size + 1);
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                    .avail_in = static_cast<uInt>(packed.size()),
                    .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                    .avail_out = static_cast<uInt>(bytes.size())};
    int status = inflateInit2(&stream, zlib_or_gzip);
    if (status == Z_OK) status = inflate(&stream, Z_FINISH);
    const std::string cause = stream.msg != nullptr ? stream.msg : "it is cut short";
    inflateEnd(&stream);
    if (stream.avail_out == 0) fail_oversized(data, size);
    if (status != Z_STREAM_END) data.fail("cannot be unpacked: " + cause);
    bytes.resize(stream.total_out);
    return bytes;
}

ByteBuffer decompress_zstd(const JsonValue& data, const ByteBuffer& packed, std::size_t size) {
    ByteBuffer bytes(size);
    const std::size_t result = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size());
    if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) fail_oversized(data, size);
    if (ZSTD_isError(result) != 0)
        data.fail(fmt::format("cannot be unpacked: {}", ZSTD_getErrorName(result)));
    bytes.resize(result);
    return bytes;
}

ByteBuffer decode_binary(const JsonValue& layer, const JsonValue& data, std::size_t size) {
    const std::string compression = layer.text_or("compression", "");
    if (compression.empty()) return decode_base64(data);
    if (compression == "zstd") return decompress_zstd(data, decode_base64(data), size);
    if (compression != "zlib" && compression != "gzip")
        layer["compression"].fail(
            fmt::format("expected zlib, gzip or zstd, found {}", compression));
    return decompress_zlib_or_gzip(data, decode_base64(data), size);
}

}  // namespace

std::vector<std::uint32_t> read_tile_data(const JsonValue& layer, const JsonValue& data,
                                          std::size_t count) {
    if (!data.is_text()) return data.cell_values(count);
    const JsonValue encoding = layer["encoding"];
    if (encoding.text() == "csv") return decode_csv(data, count);
    if (encoding.text() != "base64")
        encoding.fail(fmt::format("expected csv or base64, found \"{}\"", encoding.text()));
    const ByteBuffer bytes = decode_binary(layer, data, gid_bytes * count);
    if (bytes.size() != gid_bytes * count) {
        data.fail(fmt::format("expected {} bytes for {} cells, found {}", gid_bytes * count, count,
                              bytes.size()));
    }
    // Little-endian, whatever the processor.
    std::vector<std::uint32_t> gids(count);
    for (std::size_t i = 0; i < bytes.size(); ++i)
        gids[i / gid_bytes] |= std::to_integer<std::uint32_t>(bytes[i]) << (i % gid_bytes * 8);
    return gids;
}

}  // namespace bitstep::levels
