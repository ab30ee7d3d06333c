#include "tiled/tile_data.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <zlib.h>

#include <climits>
#include <memory>
#include <string>

namespace bitstep::levels {

namespace {

using Octets = std::vector<unsigned char>;

Octets from_base64(const Node& data) {
    const std::string text = data.text();
    if (text.size() > INT_MAX) data.refuse("too long");
    const std::unique_ptr<EVP_ENCODE_CTX, decltype(&EVP_ENCODE_CTX_free)> decoder{
        EVP_ENCODE_CTX_new(), EVP_ENCODE_CTX_free};
    EVP_DecodeInit(decoder.get());
    Octets bytes(text.size() + 1);
    int body = 0;
    int tail = 0;
    const auto* input = reinterpret_cast<const unsigned char*>(text.data());
    if (EVP_DecodeUpdate(decoder.get(), bytes.data(), &body, input, static_cast<int>(text.size())) <
            0 ||
        EVP_DecodeFinal(decoder.get(), bytes.data() + body, &tail) < 0) {
        data.refuse("not base64");
    }
    bytes.resize(body + tail);
    return bytes;
}

Octets inflated(const Node& data, Octets packed, std::size_t size) {
    constexpr int zlib_or_gzip = MAX_WBITS + 32;
    // One byte more than is due shows that there is too much, without unpacking the rest.
    Octets bytes(size + 1);
    z_stream stream{.next_in = packed.data(),
                    .avail_in = static_cast<uInt>(packed.size()),
                    .next_out = bytes.data(),
                    .avail_out = static_cast<uInt>(bytes.size())};
    int status = inflateInit2(&stream, zlib_or_gzip);
    if (status == Z_OK) status = inflate(&stream, Z_FINISH);
    const std::string cause = stream.msg != nullptr ? stream.msg : "it is cut short";
    inflateEnd(&stream);
    if (stream.avail_out == 0)
        data.refuse(fmt::format("unpacks to more than its {} cells", size / 4));
    if (status != Z_STREAM_END) data.refuse("cannot be unpacked: " + cause);
    bytes.resize(stream.total_out);
    return bytes;
}

}  // namespace

std::vector<std::uint32_t> read_tile_data(const Node& layer, const Node& data, std::size_t count) {
    if (!data.is_text()) return data.cell_values(count);
    if (layer["encoding"].text() != "base64")
        data.refuse("expected an array, as the encoding is not base64");
    Octets bytes = from_base64(data);
    const std::string compression = layer.text_or("compression", "");
    if (compression == "zlib" || compression == "gzip") {
        bytes = inflated(data, std::move(bytes), 4 * count);
    } else if (!compression.empty()) {
        layer["compression"].refuse(
            fmt::format("{} is not supported; set the map's Tile Layer Format to CSV, zlib or gzip",
                        compression));
    }
    if (bytes.size() != 4 * count)
        data.refuse(fmt::format("expected {} bytes for {} cells, found {}", 4 * count, count,
                                bytes.size()));
    std::vector<std::uint32_t> ids(count);
    for (std::size_t i = 0; i < bytes.size(); ++i)
        ids[i / 4] |= std::uint32_t{bytes[i]} << (i % 4 * 8);
    return ids;
}

}  // namespace bitstep::levels
