#pragma once

#include <cstddef>
#include <ranges>

#include "bitstep/world/value.hpp"

namespace bitstep::internal {

/// A view of a list's items that copies none of them. It is empty for any other value.
[[nodiscard]] inline auto items_of(const Value& list) {
    const auto item = [&list](std::size_t index) -> const Value& { return list.item(index); };
    return std::views::transform(std::views::iota(std::size_t{0}, list.list_size()), item);
}

}  // namespace bitstep::internal
