#include "depenetrate.hpp"

#include <algorithm>

#include "planes.hpp"

namespace bitstep::kit {
namespace {

constexpr int pushes_max = 12;

/// A push that is shorter than the smallest shape cannot cross a collider.
constexpr Fixed short_push = size_min;

/// The touch, changed to push through another face of its box. Returns nothing if the mover is not
/// near that face, because the push would then be a jump through the box.
std::optional<Touch> through_face(Touch touch, const Vec3& face) {
    const Fixed offset = dot(touch.own.position - touch.other.position, face);
    const Fixed reach = extent(touch.own, face);
    touch.contact.normal = face;
    touch.depth = extent(touch.other, face) + reach - offset;
    if (offset < -touch.depth / 2 || touch.depth > reach * 4) return std::nullopt;
    return touch;
}

/// The shortest push through any exposed face of the boxes.
std::optional<Touch> nearest_exposed_face(const Mover& mover, const std::vector<Touch>& boxes,
                                          const ActorFilter& is_scenery) {
    std::optional<Touch> nearest;
    for (const Touch& box : boxes) {
        for (const Vec3& face : face_normals(box.other.rotation)) {
            const std::optional<Touch> push = through_face(box, face);
            if (!push || (nearest && push->depth >= nearest->depth)) continue;
            if (!mover.is_buried(*push, is_scenery)) nearest = push;
        }
    }
    return nearest;
}

/// The deepest overlap goes first. Leaving a surface also leaves the pieces that are flush with it,
/// so their edges never get to push.
std::optional<Touch> next_push(const Mover& mover, const std::vector<Touch>& overlaps,
                               const ActorFilter& is_scenery) {
    if (overlaps.size() == 1 && overlaps.front().depth < short_push) return overlaps.front();
    for (const Touch& overlap : overlaps) {
        if (!mover.is_buried(overlap, is_scenery)) return overlap;
    }
    std::optional<Touch> exposed = nearest_exposed_face(mover, overlaps, is_scenery);
    return exposed || overlaps.front().depth >= short_push ? exposed : overlaps.front();
}

/// The motion that resolves `push` without entering the planes, if there is one.
std::optional<Vec3> motion_for(const Touch& push, const Planes& planes) {
    const Vec3& normal = push.contact.normal;
    const Vec3 direction = normalized(planes.clip(normal));
    const Fixed rate = dot(direction, normal);
    if (rate < 0.125_fx) return std::nullopt;
    // Only a push along a world axis is free of rounding.
    const bool is_exact = abs(direction.x) + abs(direction.y) + abs(direction.z) == 1;
    return direction * ((push.depth + (is_exact ? 0 : steps(2))) / rate);
}

/// Whether the centre of the mover's collider would enter scenery on its way out.
bool crosses_scenery(const Mover& mover, const Touch& start, const Vec3& motion,
                     const ActorFilter& is_scenery) {
    if (length(motion) < short_push) return false;
    const Ray path{start.own.position, motion, length(motion)};
    return std::ranges::any_of(mover.ray_all(start.part, path, is_scenery),
                               [](const RayHit& hit) { return hit.distance > 0; });
}

}  // namespace

Depenetration depenetrate(const Mover& mover, const Vec3& from, const ActorFilter& is_scenery) {
    Depenetration result{.position = from};
    std::vector<Touch> overlaps = mover.overlaps(from, is_scenery);
    if (overlaps.empty()) return result;

    const Touch deepest = overlaps.front();
    Planes planes;
    for (int count = 0; count < pushes_max; ++count) {
        const std::optional<Touch> push = next_push(mover, overlaps, is_scenery);
        if (!push) break;
        result.contacts.push_back(push->contact);
        const std::optional<Vec3> motion = motion_for(*push, planes);
        if (!motion) break;
        planes.add(push->contact.normal);
        result.position += *motion;
        overlaps = mover.overlaps(result.position, is_scenery);
        if (!overlaps.empty()) continue;
        if (crosses_scenery(mover, deepest, result.position - from, is_scenery)) break;
        return result;
    }
    result.position = from;
    result.depth_left = deepest.depth;
    return result;
}

}  // namespace bitstep::kit
