#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "bitstep/kit/contact.hpp"
#include "bitstep/world/world.hpp"
#include "geometry.hpp"

namespace bitstep::kit {

/// Selects the actors that a query can hit.
using ActorFilter = std::function<bool(ActorId)>;

/// A contact between one of a mover's colliders and another actor's collider.
struct Touch {
    Contact contact;
    /// The mover's collider, as an index among the colliders that the mover uses.
    std::size_t part = 0;
    /// The two shapes, where they are at the contact.
    PlacedShape own;
    PlacedShape other;
    /// For a cast, the distance to the contact.
    Fixed distance;
    /// The penetration depth, or 0 if the shapes only touch.
    Fixed depth;
};

/// The outcome of moving in a straight line until something blocks.
struct Sweep {
    Vec3 travel;
    /// The length of the whole motion, and of the part that was blocked.
    Fixed length;
    Fixed length_left;
    /// What the mover touches at the end, nearest first. The first one blocked it, if any did.
    std::vector<Touch> touches;

    [[nodiscard]] bool blocked() const { return length_left > 0; }
    /// The share of `motion` that was blocked.
    [[nodiscard]] Vec3 rest_of(const Vec3& motion) const {
        return motion - scaled(motion, length - length_left, length);
    }
};

/// Queries the world with an actor's colliders, as if the actor were at another position. Results
/// are ordered by their geometry, so they do not depend on actor ids.
class Mover {
public:
    /// Uses every enabled collider of the actor, or only the one with that index.
    Mover(const World& world, ActorId id, std::optional<std::uint32_t> collider = std::nullopt);

    [[nodiscard]] bool empty() const { return parts_.empty(); }
    [[nodiscard]] PlacedShape shape(std::size_t part, const Vec3& position) const;
    /// The least inner radius of the colliders.
    [[nodiscard]] Fixed thickness() const;

    /// What the mover penetrates, deepest first.
    [[nodiscard]] std::vector<Touch> overlaps(const Vec3& position, const ActorFilter& hits) const;

    /// Everything within `distance` along `direction`, nearest first, for colliders that are shrunk
    /// by `margin`. A collider that is already penetrated counts only if the cast heads deeper.
    [[nodiscard]] std::vector<Touch> cast(const Vec3& position, const Vec3& direction,
                                          Fixed distance, const ActorFilter& hits,
                                          Fixed margin) const;

    /// Casts along `motion`, and stops a skin's width from the first surface.
    [[nodiscard]] Sweep sweep(const Vec3& position, const Vec3& motion, const ActorFilter& hits,
                              Fixed margin = 0) const;

    /// The hits of a ray that has the collision filter of one of the mover's colliders.
    [[nodiscard]] std::vector<RayHit> ray_all(std::size_t part, const Ray& ray,
                                              const ActorFilter& hits) const;

    /// Whether the normal leaves a box through a face that another collider covers, or through an
    /// edge of such a face. That happens at the seam between two flush pieces.
    [[nodiscard]] bool is_buried(const Touch& touch, const ActorFilter& hits) const;

private:
    struct Part {
        /// Its position is relative to the actor's.
        PlacedShape shape;
        QueryFilter filter;
    };

    [[nodiscard]] Touch touch_of(std::size_t part, const PlacedShape& own, Contact contact) const;
    void drop_buried(std::vector<Touch>& touches, const ActorFilter& hits) const;

    const World* world_;
    std::vector<Part> parts_;
};

}  // namespace bitstep::kit
