// Finds actors by id, name, kind or channel, and the contacts between two such selections.
// Some results describe the last tick and are not state, so game code must not see them.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bitstep/world/world.hpp"

namespace bitstep::internal {

/// The colliders that one call of `find_contacts` may look at.
inline constexpr std::size_t contact_tests_max = 262'144;

/// Matches the actors that meet every field that is given.
struct Selector {
    std::optional<ActorId> id;
    std::optional<Text> name;
    std::optional<Text> kind;
    /// Also narrows a contact to the actor's 3D colliders on this channel.
    std::optional<Text> channel;
};

/// Both lists ascend.
struct Selection {
    std::vector<ActorId> actors;
    /// Those that the last tick removed. Their colliders are gone, so `channel` is not tested.
    std::vector<ActorId> removed;
};

[[nodiscard]] Selection select(const World& world, const Selector& selector);

struct ActorPair {
    ActorId a = ActorId::none;
    ActorId b = ActorId::none;
};

/// In each entry, `a` matches the first selector and `b` the second.
struct Contacts {
    /// The 2D and 3D pairs whose verdict is `pair` or `paused`.
    std::vector<PairExplanation> pairs;
    /// A 2D trigger and a collider that entered it in the last tick, even if it left again.
    std::vector<ActorPair> entered;
};

/// Fails past `contact_tests_max`.
[[nodiscard]] Result<Contacts> find_contacts(const World& world, const Selector& a,
                                             const Selector& b);

/// Whether there are such contacts, or the last report has a hit or an overlap event of the two.
[[nodiscard]] Result<bool> has_contact(const World& world, const Selector& a, const Selector& b);

}  // namespace bitstep::internal
