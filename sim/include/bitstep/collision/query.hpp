#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bitstep/collision/collider.hpp"

namespace bitstep {

/// Selects the colliders that a query can hit. The query pairs with them as a collider would.
struct QueryFilter {
    Text channel = "default";
    Responses responses;
    /// Skips colliders whose response is `overlap`, so that a trigger volume does not stop a
    /// bullet.
    bool blocking_only = false;
    std::vector<ActorId> exclude;
    /// Unless it is empty, skips the colliders on all other channels, whatever their responses.
    std::vector<Text> channels;
};

struct Ray {
    Vec3 origin;
    /// Of any length: only the ratio of its components counts. A zero direction hits nothing.
    Vec3 direction;
    /// Inclusive. A negative distance hits nothing.
    Fixed max_distance;
};

/// The point at `distance` along the ray. Unlike `normalized(direction) * distance`, it is within
/// a step of the ray at any distance.
[[nodiscard]] Vec3 point_at(const Ray& ray, Fixed distance);

/// Where a ray or a cast first hits a collider. A cast that starts inside the collider hits
/// at distance 0, with the normal opposite to its direction.
struct RayHit {
    ColliderRef target;
    Response response = Response::block;
    Fixed distance;
    /// On the collider's surface, where `normal` points out of it.
    Vec3 point;
    Vec3 normal;
    /// Set if a shape cast starts inside the collider: the manifold from the shape toward the
    /// collider. Moving the shape by `-normal * depth` takes it out.
    std::optional<Manifold> penetration;
    bool operator==(const RayHit&) const = default;
};

struct ShapeHit {
    ColliderRef target;
    Response response = Response::block;
    /// From the query's shape toward the collider.
    Manifold manifold;
    bool operator==(const ShapeHit&) const = default;
};

/// Why two colliders are, or are not, a pair.
enum class Verdict : std::uint8_t { pair, same_actor, destroyed, disabled, ignored, apart, paused };

struct PairExplanation {
    ColliderRef a;
    ColliderRef b;
    /// The response of `a` to the channel of `b`, the reverse, and the stronger of the two.
    Response a_response = Response::ignore;
    Response b_response = Response::ignore;
    Response response = Response::ignore;
    /// `pair`, or the first of the other verdicts that holds.
    Verdict verdict = Verdict::pair;
    /// From `a` toward `b` whenever the shapes penetrate, whatever the verdict.
    std::optional<Manifold> manifold;
    /// The distance between the shapes if they do not penetrate.
    Fixed gap;
    /// The two are 2D colliders, which have no index or channel. Lengths are in pixels, `response`
    /// is the weaker answer, and a body that is stopped flush against a solid is also a `pair`.
    bool is_2d = false;
};

}  // namespace bitstep
