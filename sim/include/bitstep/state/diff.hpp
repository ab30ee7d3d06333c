#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bitstep/world/world.hpp"

namespace bitstep {

/// One field in which two worlds differ.
struct Difference {
    /// The actor that has the field, or none for a field of the world.
    ActorId actor = ActorId::none;
    /// Such as `position`, `colliders/0/shape/radius` or `timers/2/due`. It is `exists` for an
    /// actor that only one world has.
    std::string field;
    /// An empty value where that side lacks the field, and `true` for a whole component or list
    /// item that only that side has.
    Value a;
    Value b;

    bool operator==(const Difference&) const = default;
};

/// Up to `most` differences: those of actors by ascending id, then those of the world's own fields.
/// It is empty exactly when the two states are the same.
[[nodiscard]] std::vector<Difference> diff(const World& a, const World& b, std::size_t most = 100);

}  // namespace bitstep
