#include "svg/background.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>

#include "bitstep/internal/base64.hpp"

namespace bitstep::cli::svg {

namespace {

// 0 beyond the end.
std::uint32_t big_endian(std::string_view bytes, std::size_t at, std::size_t count) {
    if (at + count > bytes.size()) return 0;
    std::uint32_t value = 0;
    for (const unsigned char byte : bytes.substr(at, count)) value = value << 8 | byte;
    return value;
}

Pixel size_from(std::uint32_t width, std::uint32_t height) {
    return {static_cast<double>(width), static_cast<double>(height)};
}

// The size is in the first start-of-frame segment: markers C0 to CF, but for C4, C8 and CC.
Pixel jpeg_size(std::string_view bytes) {
    for (std::size_t at = 2; big_endian(bytes, at, 1) == 0xFF;) {
        const std::uint32_t marker = big_endian(bytes, at + 1, 1);
        if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            return size_from(big_endian(bytes, at + 7, 2), big_endian(bytes, at + 5, 2));
        }
        const bool is_padding = marker == 0xFF;
        at += is_padding ? 1 : 2 + big_endian(bytes, at + 2, 2);
    }
    return {};
}

}  // namespace

Result<BackgroundImage> read_background(std::string_view bytes) {
    const bool is_png = bytes.starts_with("\x89PNG\r\n\x1A\n");
    if (!is_png && !bytes.starts_with("\xFF\xD8")) return Error{"not a PNG or a JPEG picture"};
    const Pixel size =
        is_png ? size_from(big_endian(bytes, 16, 4), big_endian(bytes, 20, 4)) : jpeg_size(bytes);
    if (size.x == 0 || size.y == 0) return Error{"the picture is damaged: it has no size"};

    const std::string base64 = internal::to_base64(std::as_bytes(std::span{bytes}));
    return BackgroundImage{size,
                           fmt::format("data:image/{};base64,{}", is_png ? "png" : "jpeg", base64)};
}

}  // namespace bitstep::cli::svg
