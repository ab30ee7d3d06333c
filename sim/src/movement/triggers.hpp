#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "movement/collider_index.hpp"
#include "movement/things.hpp"

namespace bitstep::movement {

/// A collider that touched a trigger of which it was not an occupant.
struct TriggerEntry {
    ActorId trigger = ActorId::none;
    ActorId actor = ActorId::none;
};

/// Keeps the triggers' occupants and outputs, at the cost of what crosses their edges.
///
/// After a step, each trigger's occupants are exactly the solids that overlap it. That stays true
/// of a pair until one of the two is rewritten or moves across the other's edge. Either leaves a
/// sighting, and the step ends by looking at the sightings alone.
class Triggers {
public:
    [[nodiscard]] std::span<const ActorId> occupants(Slot slot) const;
    void set_occupants(Slot slot, std::span<const ActorId> ids);

    /// Between steps, before a slot's collider, place or occupants are rewritten.
    void unsettle(const ColliderIndex& colliders, Slot slot);

    void begin_step(const ColliderIndex& colliders, std::uint32_t max_pairs);
    /// Before a collider moves within the step.
    void sweep(const ColliderIndex& colliders, Slot slot, Heading heading, Pixels distance);
    void end_step(const ColliderIndex& colliders, Things& things);

    /// Those of the last step, in any order.
    [[nodiscard]] std::span<const TriggerEntry> entries() const { return entries_; }

    /// Whether more pairs touched in the step than it allowed. From then on nothing is recorded.
    [[nodiscard]] bool overflowed() const { return overflowed_; }

private:
    struct Sighting {
        Slot trigger;
        ActorId solid;
        /// Counts up through the step. 0 says only that the pair may have come apart before it.
        std::uint64_t order : 63;
        std::uint64_t inside : 1;
    };

    struct Outputs {
        ActorId hit = ActorId::none;
        bool entered = false;
        bool exited = false;
    };

    void sight(Slot trigger, ActorId solid, bool inside);
    void keep_last_sightings();
    [[nodiscard]] bool is_unsettled(Slot slot) const;
    Outputs review(Slot trigger, std::span<const Sighting> sightings, Things& things);
    static void publish(Slot slot, const Outputs& outputs, Things& things);

    std::vector<std::vector<ActorId>> occupants_;
    std::vector<Slot> unsettled_;
    std::vector<bool> unsettled_flags_;
    std::vector<Sighting> sightings_;
    std::vector<TriggerEntry> entries_;
    /// The colliders whose outputs may be out of date even with no sighting.
    std::vector<Slot> due_;

    std::uint64_t occupant_count_ = 0;
    std::uint32_t max_pairs_ = 0;
    bool overflowed_ = false;
    std::uint64_t order_ = 0;
    /// The number of sightings at which they are next thinned out.
    std::uint64_t sightings_max_ = 0;

    // Kept for their memory.
    std::vector<Slot> reviewed_;
    std::vector<ActorId> flipped_;
    std::vector<ActorId> merged_;
};

}  // namespace bitstep::movement
