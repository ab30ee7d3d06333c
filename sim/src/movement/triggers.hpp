#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "movement/bodies.hpp"
#include "movement/spatial_hash.hpp"

namespace bitstep::movement {

/// A collider that touched a trigger of which it was not an occupant.
struct TriggerEntry {
    ActorId trigger = ActorId::none;
    ActorId actor = ActorId::none;
};

/// Updates the triggers' occupants and outputs incrementally.
///
/// After a step, a trigger's occupants are exactly the solids that overlap it. That can change for
/// a pair only when one of the two is rewritten or crosses the other's edge. Either adds a touch
/// record, and the end of the step processes only those records.
class Triggers {
public:
    [[nodiscard]] std::span<const ActorId> occupants(Slot slot) const;
    void set_occupants(Slot slot, std::span<const ActorId> ids);

    /// Call it between steps, before a slot's collider, position or occupants are rewritten.
    void mark_dirty(const SpatialHash& colliders, Slot slot);

    void begin_step(const SpatialHash& colliders, std::uint32_t max_pairs);
    /// Call it during a step, before a collider moves.
    void sweep(const SpatialHash& colliders, Slot slot, Heading heading, Pixels distance);
    void end_step(const SpatialHash& colliders, BodyTable& bodies);

    /// The entries of the last step, in any order.
    [[nodiscard]] std::span<const TriggerEntry> entries() const { return entries_; }

    /// Whether the step exceeded `max_pairs`. Nothing is recorded after that.
    [[nodiscard]] bool overflowed() const { return overflowed_; }

private:
    struct TouchRecord {
        Slot trigger;
        ActorId solid;
        /// Increases through the step. 0 means only that the pair may have separated before the
        /// step.
        std::uint64_t order : 63;
        std::uint64_t inside : 1;
    };

    struct TriggerOutputs {
        ActorId hit = ActorId::none;
        bool entered = false;
        bool exited = false;
    };

    void record_touch(Slot trigger, ActorId solid, bool inside);
    void keep_last_records();
    [[nodiscard]] bool is_dirty(Slot slot) const;
    TriggerOutputs update_occupants(Slot trigger, std::span<const TouchRecord> records,
                                    BodyTable& bodies);
    static void write_outputs(Slot slot, const TriggerOutputs& outputs, BodyTable& bodies);

    std::vector<std::vector<ActorId>> occupants_;
    std::vector<Slot> dirty_;
    std::vector<bool> is_dirty_;
    std::vector<TouchRecord> records_;
    std::vector<TriggerEntry> entries_;
    /// The colliders whose outputs may be out of date even without a touch record.
    std::vector<Slot> stale_outputs_;

    std::uint64_t occupant_count_ = 0;
    std::uint32_t max_pairs_ = 0;
    bool overflowed_ = false;
    std::uint64_t order_ = 0;
    /// The number of records at which duplicates are next removed.
    std::uint64_t records_max_ = 0;

    // Scratch buffers.
    std::vector<Slot> refreshing_;
    std::vector<ActorId> toggled_;
    std::vector<ActorId> merged_;
};

}  // namespace bitstep::movement
