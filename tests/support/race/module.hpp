// The module that race.cpp builds, and its variants.
#pragma once

#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

#include "bitstep/state/snapshot.hpp"

namespace bitstep::test {

/// `variant` is as `race_variant`, without the @.
inline Bytes race_module(std::string_view variant = "race11") {
    std::ifstream file{BITSTEP_RACE_MODULE, std::ios::binary};
    std::string bytes{std::istreambuf_iterator<char>{file}, {}};
    const std::size_t at = bytes.find("@race11");
    BITSTEP_ASSERT(at != std::string::npos);
    bytes.replace(at + 1, variant.size(), variant);
    const auto view = std::as_bytes(std::span{bytes});
    return {view.begin(), view.end()};
}

}  // namespace bitstep::test
