#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "bitstep/result.hpp"
#include "svg/svg_writer.hpp"

namespace bitstep::cli::svg {

inline constexpr std::size_t background_bytes_max = std::size_t{64} << 20;

/// An image to draw over.
struct BackgroundImage {
    Pixel size;
    std::string data_uri;
};

/// From at most `background_bytes_max` bytes of a PNG or a JPEG file, of which it reads only the
/// size.
Result<BackgroundImage> read_background(std::string_view bytes);

}  // namespace bitstep::cli::svg
