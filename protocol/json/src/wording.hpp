// The pieces that error messages are made of.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "bitstep/internal/json_tree.hpp"

namespace bitstep::json {

constexpr bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

/// Cuts long text short, so that an error never repeats megabytes of its input.
[[nodiscard]] std::string shortened(std::string_view text);

/// The text as a JSON string.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// Such as `"box", "sphere" or "capsule"`.
[[nodiscard]] std::string one_of(std::span<const std::string_view> names);

/// Such as `expected a list, found "abc"`.
[[nodiscard]] Error expected(std::string_view wanted, const Tree& found);

}  // namespace bitstep::json
