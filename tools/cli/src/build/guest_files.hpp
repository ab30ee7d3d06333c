#pragma once

#include <span>
#include <string_view>

namespace bitstep::cli {

struct GuestFile {
    /// Under `include/`, `library/` or `kit/`.
    std::string_view path;
    std::string_view text;
};

/// The headers and sources that a module is built with. They are part of the program, so that they
/// match its version wherever it is copied to.
[[nodiscard]] std::span<const GuestFile> guest_files();

}  // namespace bitstep::cli
