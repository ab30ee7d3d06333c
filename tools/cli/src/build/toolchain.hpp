#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/result.hpp"

namespace bitstep::cli {

/// The start of a command line that compiles or links for WebAssembly. It runs `compiler`, or by
/// default clang-19 or else clang.
Result<std::vector<std::string>> find_compiler(const std::optional<std::string>& compiler);

/// What to do about the failure that the compiler or the linker printed, or empty.
[[nodiscard]] std::string advice_on(std::string_view output);

}  // namespace bitstep::cli
