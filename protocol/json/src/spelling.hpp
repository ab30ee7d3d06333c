// Telling names that were meant to be the same.
#pragma once

#include <string>
#include <string_view>

namespace bitstep::json {

/// The name without white space, and with its Latin, Greek, Cyrillic and Armenian letters in lower
/// case. Text that is not UTF-8 stays as it is.
[[nodiscard]] std::string folded_name(std::string_view name);

/// Whether one folded name is likely a typo of the other. The time is linear in their length.
[[nodiscard]] bool is_likely_typo(std::u32string_view a, std::u32string_view b);

}  // namespace bitstep::json
