#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/collision/query.hpp"
#include "collision/broad/broad_phase.hpp"
#include "collision/filters.hpp"
#include "collision/pair_list.hpp"
#include "collision/storage.hpp"
#include "prefetch.hpp"
#include "slot.hpp"

namespace bitstep {

/// The 3D side of a world: every actor's transform and colliders, and the caches that find pairs
/// and answer queries. Callers pass values that are within their fields' ranges; scaled sizes and
/// offsets saturate here. A copy is independent.
class Space {
public:
    /// Starts an actor in a free slot, with no colliders.
    void add(Slot slot, ActorId id, const Vec3& position, const Quat& rotation, const Vec3& scale);
    /// Frees the slot and its colliders.
    void remove(Slot slot);
    /// Takes a destroyed actor out of pairs and queries. It can still be read and written.
    void retire(Slot slot);

    [[nodiscard]] Vec3 position(Slot slot) const { return poses_[slot].position; }
    [[nodiscard]] Quat rotation(Slot slot) const { return poses_[slot].rotation; }
    [[nodiscard]] Vec3 scale(Slot slot) const {
        return slot < scales_.size() ? scales_[slot] : Vec3{1, 1, 1};
    }
    void set_pose(Slot slot, const Vec3& position, const Quat& rotation);
    /// A quick `set_pose` for the commonest move: a short one, with no turn, of a plain actor.
    /// For any other, or for a position out of range, it changes nothing and returns false.
    [[nodiscard]] bool glide(Slot slot, const Vec3& position, const Quat& rotation) {
        Pose& pose = poses_[slot];
        const Int3 centre = raw_of(position);
        if (!pose.is_plain || position == pose.position || rotation != pose.rotation ||
            !broad_phase_.glide(pose.parts, centre)) {
            return false;
        }
        pose.position = vec3_of(centre);
        prefetch_ahead(pose);
        return true;
    }
    void set_scale(Slot slot, const Vec3& scale);

    [[nodiscard]] std::uint32_t collider_count(Slot slot) const { return poses_[slot].part_count; }
    /// Exactly as it was given.
    [[nodiscard]] Collider collider(Slot slot, std::uint32_t index) const;
    [[nodiscard]] PlacedShape placed(Slot slot, std::uint32_t index) const;
    /// These two change nothing and return false if the colliders of all actors, disabled and
    /// retired ones included, would then be on more than `channels_max` channels.
    [[nodiscard]] bool set_colliders(Slot slot, std::span<const Collider> colliders);
    /// `index` may be the count, which adds one.
    [[nodiscard]] bool set_collider(Slot slot, std::uint32_t index, const Collider& collider);

    /// The 3D pass. It returns false, quickly and in bounded memory, if there are more than
    /// `max_pairs` pairs.
    [[nodiscard]] bool find_pairs(std::size_t max_pairs);
    /// What the last pass found, by (actor_a, actor_b, collider_a, collider_b). Read it before
    /// the next change.
    [[nodiscard]] const PairList& pairs() const { return pairs_; }
    [[nodiscard]] const Text& channel_name(std::uint8_t channel) const {
        return filters_.channel_name(channel);
    }

    // As on `World`, which passes its arguments on unchecked. They refresh the caches.
    std::vector<ShapeHit> query_shape(const PlacedShape& shape, const QueryFilter& filter);
    std::optional<RayHit> query_ray(const Ray& ray, const QueryFilter& filter);
    std::vector<RayHit> query_ray_all(const Ray& ray, const QueryFilter& filter);
    std::optional<RayHit> query_sphere_cast(const Ray& path, Fixed radius,
                                            const QueryFilter& filter);

private:
    using ColliderId = broad::ColliderId;
    class Query;

    /// All of an actor that a move touches.
    struct Pose {
        Vec3 position;
        Quat rotation;
        ActorId id = ActorId::none;
        std::uint32_t part_count = 0;
        /// Its only collider, or if it has several, their list in `part_lists_`.
        std::uint32_t parts = 0;
        /// Its solids have yet to catch up with its transform.
        bool is_changed = false;
        /// So have their sizes.
        bool is_rescaled = false;
        bool is_retired = false;
        /// It has one collider, which takes part and has no offset or rotation of its own.
        /// Such a solid follows each move at once, unless it turns.
        bool is_plain = false;
    };

    /// The fields that most colliders leave at their defaults.
    struct Mount {
        Vec3 offset;
        Quat rotation;
        Text name;
        bool operator==(const Mount&) const = default;
    };
    static constexpr std::uint32_t no_mount = UINT32_MAX;

    /// A collider as it was given.
    struct Part {
        Shape shape;
        FilterId filter = 0;
        std::uint32_t mount = no_mount;
        bool enabled = false;
    };

    void note_change(Slot slot);
    [[nodiscard]] std::span<const ColliderId> parts_of(Slot slot) const;
    [[nodiscard]] bool takes_part(Slot slot, ColliderId id) const;
    [[nodiscard]] Solid solid_of(Slot slot, std::uint32_t index) const;
    void append_part(Slot slot);
    void drop_parts(Slot slot);
    void fill_part(Slot slot, std::uint32_t index, const Collider& collider);
    void empty_part(Slot slot, ColliderId id);

    void apply_changes();
    void apply_change(Slot slot);
    void test_all(std::span<broad::Candidate* const> candidates);
    void test(broad::Candidate& candidate, const broad::Member& a, const broad::Member& b);

    // By slot.
    std::vector<Pose> poses_;
    /// Only as far as the last slot that has ever been scaled.
    std::vector<Vec3> scales_;
    /// The changed slots, and perhaps some that have been freed since.
    std::vector<Slot> changed_;

    // By collider.
    IndexPool<Part> parts_;

    IndexPool<std::vector<ColliderId>> part_lists_;
    IndexPool<Mount> mounts_;
    FilterTable filters_;
    broad::BroadPhase broad_phase_;
    PairList pairs_;

    WorkBuffer<FilterId> replaced_filters_;
    WorkBuffer<ActorId> excluded_;
};

}  // namespace bitstep
