#pragma once

#include <cstdint>

#include "bitstep/result.hpp"
#include "bitstep/world/actor.hpp"

namespace bitstep {

/// What actors hold that the limit on their number does not bound. A template is copied into every
/// actor of its kind, so a small scene could otherwise ask for any amount of memory.
struct Bulk {
    std::uint64_t colliders = 0;
    std::uint64_t name_bytes = 0;

    friend Bulk operator+(const Bulk& a, const Bulk& b) {
        return {a.colliders + b.colliders, a.name_bytes + b.name_bytes};
    }
    friend Bulk operator-(const Bulk& a, const Bulk& b) {
        return {a.colliders - b.colliders, a.name_bytes - b.name_bytes};
    }
};

[[nodiscard]] Bulk bulk_of_names(const Text& name, const Text& kind);
[[nodiscard]] Bulk bulk_of(const Collider& collider);
[[nodiscard]] Bulk bulk_of(const Actor& actor);

/// Holds the bulk of a whole world to its limits.
Status check_bulk(const Bulk& total);

}  // namespace bitstep
