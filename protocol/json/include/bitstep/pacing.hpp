#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace bitstep {

/// When a hosted world closes a tick. docs/guides/hosting.md describes each.
enum class Pacing : std::uint8_t { realtime, lockstep, manual };

/// The names on the wire, in the order of the enumerators.
inline constexpr std::array<std::string_view, 3> pacing_names{"realtime", "lockstep", "manual"};

[[nodiscard]] constexpr std::string_view name_of(Pacing pacing) {
    return pacing_names[static_cast<std::size_t>(pacing)];
}

[[nodiscard]] constexpr std::optional<Pacing> parse_pacing(std::string_view name) {
    for (std::size_t index = 0; index < pacing_names.size(); ++index) {
        if (pacing_names[index] == name) return static_cast<Pacing>(index);
    }
    return std::nullopt;
}

}  // namespace bitstep
