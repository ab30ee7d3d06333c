// Helpers that word the places, limits and choices in error messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "bitstep/result.hpp"

namespace bitstep::internal {

/// One segment of a JSON pointer, with its leading slash.
[[nodiscard]] std::string step_to(std::string_view name);
[[nodiscard]] std::string step_to(std::size_t index);

/// Such as "more than the limit of 256 channels in use".
[[nodiscard]] std::string over_limit(std::size_t limit, std::string_view of_what);

/// The `Text` that `name_of` returns for each item, joined with commas, or "none".
[[nodiscard]] std::string joined_names(const auto& items, const auto& name_of) {
    if (items.empty()) return "none";
    std::string names;
    std::string_view comma;
    for (const auto& item : items) {
        names.append(comma).append(std::invoke(name_of, item).view());
        comma = ", ";
    }
    return names;
}

/// Refuses a format or rules version that is 0 or above `newest`. `of_what` is "format" or "rules".
Status check_version(std::string_view of_what, std::uint32_t version, std::uint32_t newest);

}  // namespace bitstep::internal
