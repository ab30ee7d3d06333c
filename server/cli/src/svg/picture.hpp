#pragma once

#include <string>
#include <string_view>

#include "bitstep/result.hpp"
#include "svg/sheet.hpp"

namespace bitstep::cli::svg {

/// An image to draw over.
struct Picture {
    Pixel size;
    std::string data_uri;
};

/// From the bytes of a PNG or a JPEG file. It reads no more of them than the size.
Result<Picture> read_picture(std::string_view bytes);

}  // namespace bitstep::cli::svg
