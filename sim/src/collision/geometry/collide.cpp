#include "collision/geometry/collide.hpp"

#include "bitstep/limits.hpp"
#include "collision/geometry/local_pair.hpp"

namespace bitstep {
namespace {

// No solids meet whose centres are farther apart: two of the longest capsules, end to end.
constexpr std::int64_t meeting_distance_max = 4 * size_max.raw();
// In fine lengths.
constexpr std::int64_t depth_noise_max = 16;

// A solid's sizes, with those that its kind lacks as zeros that the compiler can see.
template <SolidKind kind>
constexpr Int3 half_sizes_of(const Solid& solid) {
    if (kind == SolidKind::box) return solid.half_sizes();
    return {0, kind == SolidKind::capsule ? solid.half[1] : 0, 0};
}

template <SolidKind kind>
constexpr std::int64_t radius_of(const Solid& solid) {
    return kind == SolidKind::box ? 0 : solid.radius;
}

// The kind of `a` is at least that of `b`. `manifold` and `parting` are both null, or neither is.
// If `normal_sign` is negative, the normal is reversed.
template <SolidKind kind_a, SolidKind kind_b>
bool collide_in_frame(const Solid& a, const Solid& b, std::int64_t normal_sign, Manifold* manifold,
                      Int3* parting) {
    const Int3 offset = b.centre - a.centre;
    const Int3 half_a = half_sizes_of<kind_a>(a);
    const Int3 half_b = half_sizes_of<kind_b>(b);
    const std::int64_t radii = radius_of<kind_a>(a) + radius_of<kind_b>(b);
    const std::int64_t reach =
        std::min(dot(half_a + half_b, {1, 1, 1}) + radii, meeting_distance_max);
    if (greatest(magnitudes(offset)) >= reach) {
        if (parting != nullptr) *parting = offset;
        return false;
    }

    const int bits = fine_bits_for(reach);
    const std::int64_t step = std::int64_t{1} << bits;
    const LocalPair pair{.half_a = half_a << bits,
                         .half_b = half_b << bits,
                         .radius_a = radius_of<kind_a>(a) << bits,
                         .radius_b = radius_of<kind_b>(b) << bits,
                         .offset = to_local(a, offset << bits),
                         .slack = std::min(step / 2, depth_noise_max)};
    LocalContact contact;
    LocalContact* const wanted = manifold == nullptr ? nullptr : &contact;
    bool found = false;
    if constexpr (kind_b == SolidKind::sphere) {
        found = collide_with_sphere(pair, wanted);
    } else if constexpr (kind_b == SolidKind::capsule) {
        found = collide_with_capsule(pair, to_local(a, b.axis(1)), wanted);
    } else {
        found = collide_boxes(
            pair, {to_local(a, b.axis(0)), to_local(a, b.axis(1)), to_local(a, b.axis(2))}, wanted);
    }
    if (manifold == nullptr) return found;
    const Int3 normal = to_world(a, signed_like(contact.normal, normal_sign));
    if (!found) {
        *parting = normal;
        return false;
    }

    const std::int64_t depth = std::max<std::int64_t>(contact.depth - pair.slack, 1);
    manifold->normal = unit_vec3_of(normal);
    manifold->depth = Fixed::from_raw((depth + step - 1) >> bits);
    manifold->point = vec3_of(a.centre + to_world(a, contact.point, bits));
    return true;
}

// The solid whose core has more dimensions provides the frame.
bool collide_in_order(const Solid& a, const Solid& b, Manifold* manifold, Int3* parting) {
    // Indexed, because a branch on the kinds would be a coin toss.
    const std::array<const Solid*, 2> solids{&a, &b};
    const std::size_t first = a.kind < b.kind ? 1 : 0;
    const Solid& frame = *solids[first];
    const Solid& other = *solids[1 - first];
    const std::int64_t sign = -static_cast<std::int64_t>(first);
    // Most terms are zero unless both are boxes, so a copy for each two kinds is far shorter.
    using enum SolidKind;
    if (frame.kind == sphere) {
        return collide_in_frame<sphere, sphere>(frame, other, sign, manifold, parting);
    }
    if (frame.kind == capsule) {
        return other.kind == sphere
                   ? collide_in_frame<capsule, sphere>(frame, other, sign, manifold, parting)
                   : collide_in_frame<capsule, capsule>(frame, other, sign, manifold, parting);
    }
    if (other.kind == box) return collide_in_frame<box, box>(frame, other, sign, manifold, parting);
    return other.kind == sphere
               ? collide_in_frame<box, sphere>(frame, other, sign, manifold, parting)
               : collide_in_frame<box, capsule>(frame, other, sign, manifold, parting);
}

}  // namespace

bool collide(const Solid& a, const Solid& b, Manifold& manifold) {
    Int3 unused;
    return collide(a, b, manifold, unused);
}

[[gnu::noinline, gnu::flatten]] bool collide(const Solid& a, const Solid& b, Manifold& manifold,
                                             Int3& parting) {
    return collide_in_order(a, b, &manifold, &parting);
}

[[gnu::flatten]] bool penetrates(const Solid& a, const Solid& b) {
    return collide_in_order(a, b, nullptr, nullptr);
}

}  // namespace bitstep
