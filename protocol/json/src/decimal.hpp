// Fixed-point numbers as decimal text.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "bitstep/math/fixed.hpp"

namespace bitstep::json {

/// The largest integer up to which a double is exact, as in JavaScript.
inline constexpr std::int64_t safe_integer_max = (std::int64_t{1} << 53) - 1;

/// The shortest decimal that rounds back to `raw`, a number with up to 30 fraction bits.
class Decimal {
public:
    Decimal(std::int64_t raw, int fraction_bits);

    [[nodiscard]] std::string_view text() const { return {text_.data(), size_}; }
    /// Whether it still rounds back to `raw` after a reader has made a double of it.
    [[nodiscard]] bool survives_double() const { return survives_double_; }

private:
    std::array<char, 32> text_;
    std::size_t size_;
    bool survives_double_;
};

/// The nearest step to a plain decimal such as `-12.5`, if it is one and is in range.
[[nodiscard]] std::optional<Fixed> parse_decimal(std::string_view text);

/// Whether a number is so large that its decimal may be written as a string.
[[nodiscard]] bool may_need_string(Fixed value);

}  // namespace bitstep::json
