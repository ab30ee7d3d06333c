#pragma once

#include <span>
#include <string_view>

#include "bitstep/world/game.hpp"

namespace bitstep::internal {

/// The declaration of that name, or null.
inline const Declaration* find_declaration(std::span<const Declaration> list,
                                           std::string_view name) {
    for (const Declaration& declaration : list) {
        if (declaration.name.view() == name) return &declaration;
    }
    return nullptr;
}

}  // namespace bitstep::internal
