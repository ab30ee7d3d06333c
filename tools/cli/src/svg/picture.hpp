#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "bitstep/result.hpp"
#include "svg/sheet.hpp"

namespace bitstep::cli::svg {

inline constexpr std::size_t picture_bytes_max = std::size_t{64} << 20;

/// An image to draw over.
struct Picture {
    Pixel size;
    std::string data_uri;
};

/// From at most `picture_bytes_max` bytes of a PNG or a JPEG file, of which it reads only the size.
Result<Picture> read_picture(std::string_view bytes);

}  // namespace bitstep::cli::svg
