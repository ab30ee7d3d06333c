// The pieces from which errors name their places, limits and choices.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace bitstep::internal {

/// One step of a JSON pointer, with its slash.
[[nodiscard]] std::string step_to(std::string_view name);
[[nodiscard]] std::string step_to(std::size_t index);

/// Such as "more than the limit of 256 channels in use".
[[nodiscard]] std::string over_limit(std::size_t limit, std::string_view of_what);

/// The `Text` that `name_of` gives for each item, between commas, or "none".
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

}  // namespace bitstep::internal
