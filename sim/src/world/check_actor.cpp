#include <algorithm>

#include "bitstep/internal/actor_fields.hpp"
#include "state/ranges.hpp"
#include "world/check.hpp"

namespace bitstep {
namespace {

using internal::at;

Vec3 per_axis(const Vec3& a, const Vec3& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

Status check_scaled_shape(const Shape& shape, const Vec3& scale) {
    const Vec3 factors{abs(scale.x), abs(scale.y), abs(scale.z)};
    const Fixed largest = std::max({factors.x, factors.y, factors.z});
    const internal::Range sizes = internal::between(size_min, size_max);
    const auto check_radius = [&](Fixed radius) {
        return at("radius", internal::check_range(radius * largest, sizes));
    };

    if (const auto* box = std::get_if<Box>(&shape)) {
        return at("half_extents",
                  internal::check_range(per_axis(box->half_extents, factors), sizes));
    }
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return check_radius(sphere->radius);
    const Capsule& capsule = *std::get_if<Capsule>(&shape);
    if (Status radius = check_radius(capsule.radius); !radius) return radius;
    return at("half_height",
              internal::check_range(capsule.half_height * largest, internal::between(0, size_max)));
}

Status check_scaled(const Actor& actor) {
    const Status status = internal::check_each(actor.colliders, [&](const Collider& collider) {
        if (Status shape = at("shape", check_scaled_shape(collider.shape, actor.scale)); !shape) {
            return shape;
        }
        return at("offset", internal::check_range(per_axis(collider.offset, actor.scale),
                                                  internal::around_zero(offset_max)));
    });
    if (status || actor.scale == Vec3{1, 1, 1}) return at("colliders", status);
    return at("colliders", Error{"after scaling, " + status.error().message, status.error().place});
}

}  // namespace

Status check_occupants(std::span<const ActorId> occupants) {
    const bool ascends =
        std::ranges::adjacent_find(occupants, std::greater_equal{}) == occupants.end();
    if (ascends && (occupants.empty() || occupants.front() != ActorId::none)) return {};
    return at("occupants", Error{"expected actor ids in ascending order"});
}

Status check_patch(const ActorPatch& patch, const Game& game) {
    if (Status ranges = internal::check_range(patch); !ranges) return ranges;
    if (patch.occupants) {
        if (Status occupants = check_occupants(*patch.occupants); !occupants) return occupants;
    }
    return at("vars", check_values(patch.vars, game.schema().actor_vars, Unsetting::allowed));
}

Status check_patched(const Actor& actor, const ActorPatch& patch, Origin origin) {
    // Game code may have scaled the actor past the limits, which is no reason to refuse a move.
    if (patch.colliders || patch.scale || origin == Origin::made) {
        Status scaled = check_scaled(actor);
        if (!scaled && !patch.colliders) {
            const std::string cause = scaled.error().text();
            return patch.scale ? at("scale", Error{"does not suit " + cause})
                               : at("kind", Error{"its template is wrong at " + cause});
        }
        if (!scaled) return scaled;
    }
    if (actor.collider2d && (actor.collider2d->w == 0 || actor.collider2d->h == 0)) {
        return at("collider2d", at(actor.collider2d->w == 0 ? "w" : "h",
                                   Error{"missing; a 2D collider needs w and h of at least 1"}));
    }
    const bool is_trigger = actor.collider2d && actor.collider2d->is_trigger;
    if (patch.occupants && !patch.occupants->empty() && !is_trigger) {
        return at("occupants", Error{"only a 2D trigger has occupants"});
    }
    return {};
}

}  // namespace bitstep
