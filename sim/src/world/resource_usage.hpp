#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bitstep/result.hpp"
#include "bitstep/world/actor.hpp"

namespace bitstep {

class Space;

/// The memory that actors use, apart from their number. A template is copied into every actor of
/// its kind, so without limits on these totals a small scene could demand any amount of memory.
struct ResourceUsage {
    std::uint64_t colliders = 0;
    std::uint64_t name_bytes = 0;
    std::uint64_t variable_bytes = 0;
    std::uint64_t variable_items = 0;

    friend ResourceUsage operator+(const ResourceUsage& a, const ResourceUsage& b) {
        return {a.colliders + b.colliders, a.name_bytes + b.name_bytes,
                a.variable_bytes + b.variable_bytes, a.variable_items + b.variable_items};
    }
    friend ResourceUsage operator-(const ResourceUsage& a, const ResourceUsage& b) {
        return {a.colliders - b.colliders, a.name_bytes - b.name_bytes,
                a.variable_bytes - b.variable_bytes, a.variable_items - b.variable_items};
    }
};

/// What one item of a list counts as, where items and bytes are added up.
inline constexpr std::uint64_t nominal_item_bytes = 40;

[[nodiscard]] ResourceUsage usage_of_names(const Text& name, const Text& kind);
[[nodiscard]] ResourceUsage usage_of(const Collider& collider);
[[nodiscard]] ResourceUsage usage_of(const std::vector<Collider>& colliders);
[[nodiscard]] ResourceUsage usage_of(const Value& value);
[[nodiscard]] ResourceUsage usage_of(const Values& vars);
/// The usage of the actor that `instantiate` would return, computed without copying anything.
[[nodiscard]] ResourceUsage usage_of(const ActorPatch& patch, const NameMap<ActorPatch>& templates);

/// Whether a variable of this type can count toward the usage.
[[nodiscard]] inline bool counts_toward_usage(const ValueType& type) {
    return type.is_list || type.kind == ValueKind::enumeration || type.kind == ValueKind::text;
}

/// Checks a whole world's usage against the limits.
Status check_usage(const ResourceUsage& total);

/// Limits the bytes of channel names in the last pass's pairs, which reports and snapshots repeat
/// for each pair. `longest_channel` bounds the length of a name, and almost always makes counting
/// unnecessary.
Status check_pair_channels(const Space& space, std::size_t longest_channel);

}  // namespace bitstep
