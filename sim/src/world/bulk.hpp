#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bitstep/result.hpp"
#include "bitstep/world/actor.hpp"

namespace bitstep {

class Space;

/// What actors hold that the limit on their number does not bound. A template is copied into every
/// actor of its kind, so a small scene could otherwise ask for any amount of memory.
struct Bulk {
    std::uint64_t colliders = 0;
    std::uint64_t name_bytes = 0;
    std::uint64_t variable_bytes = 0;
    std::uint64_t variable_items = 0;

    friend Bulk operator+(const Bulk& a, const Bulk& b) {
        return {a.colliders + b.colliders, a.name_bytes + b.name_bytes,
                a.variable_bytes + b.variable_bytes, a.variable_items + b.variable_items};
    }
    friend Bulk operator-(const Bulk& a, const Bulk& b) {
        return {a.colliders - b.colliders, a.name_bytes - b.name_bytes,
                a.variable_bytes - b.variable_bytes, a.variable_items - b.variable_items};
    }
};

[[nodiscard]] Bulk bulk_of_names(const Text& name, const Text& kind);
[[nodiscard]] Bulk bulk_of(const Collider& collider);
[[nodiscard]] Bulk bulk_of(const std::vector<Collider>& colliders);
[[nodiscard]] Bulk bulk_of(const Value& value);
[[nodiscard]] Bulk bulk_of(const Values& vars);
/// Of the actor that `instantiate` would give, without copying anything.
[[nodiscard]] Bulk bulk_of(const ActorPatch& patch, const NameMap<ActorPatch>& templates);

/// Whether a variable of that type can have any.
[[nodiscard]] inline bool has_bulk(const ValueType& type) {
    return type.is_list || type.kind == ValueKind::enumeration || type.kind == ValueKind::text;
}

/// Holds the bulk of a whole world to its limits.
Status check_bulk(const Bulk& total);

/// Each pair of the last pass repeats the names of its channels in a report or a snapshot. No
/// name may be longer than `longest_channel`, which all but always spares looking at them.
Status check_pair_channels(const Space& space, std::size_t longest_channel);

}  // namespace bitstep
