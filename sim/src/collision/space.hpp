#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/collision/query.hpp"
#include "slot.hpp"

namespace bitstep {

/// Two colliders that penetrate and do not ignore each other. `a` has the lower actor id.
struct FoundPair {
    ActorId actor_a;
    ActorId actor_b;
    std::uint32_t collider_a;
    std::uint32_t collider_b;
    /// For `Space::channel_name`.
    std::uint8_t channel_a;
    std::uint8_t channel_b;
    Response response;
    /// Only for a blocking pair.
    Manifold manifold;
};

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

    [[nodiscard]] Vec3 position(Slot slot) const;
    [[nodiscard]] Quat rotation(Slot slot) const;
    [[nodiscard]] Vec3 scale(Slot slot) const;
    void set_pose(Slot slot, const Vec3& position, const Quat& rotation);
    void set_scale(Slot slot, const Vec3& scale);

    [[nodiscard]] std::uint32_t collider_count(Slot slot) const;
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
    [[nodiscard]] std::span<const FoundPair> pairs() const;
    [[nodiscard]] const Text& channel_name(std::uint8_t channel) const;

    // As on `World`, which passes its arguments on unchecked. They refresh the caches.
    std::vector<ShapeHit> query_shape(const PlacedShape& shape, const QueryFilter& filter);
    std::optional<RayHit> query_ray(const Ray& ray, const QueryFilter& filter);
    std::vector<RayHit> query_ray_all(const Ray& ray, const QueryFilter& filter);
    std::optional<RayHit> query_sphere_cast(const Ray& path, Fixed radius,
                                            const QueryFilter& filter);
};

/// What a collider with these responses answers to a channel.
[[nodiscard]] Response answer_to(const Responses& responses, const Text& channel);

}  // namespace bitstep
