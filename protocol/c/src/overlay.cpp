#include "bitstep/overlay.hpp"

#include <vector>

#include "boundary.hpp"

namespace bitstep::c {
namespace {

static_assert(sizeof(BitstepSegment) == 32);

BitstepSegment for_drawing(const Segment& segment, const ColliderRef& collider) {
    const auto real = [](Fixed value) { return static_cast<float>(value.raw()) / Fixed::raw_one; };
    const auto& [from, to] = segment;
    return {{real(from.x), real(from.y), real(from.z)},
            {real(to.x), real(to.y), real(to.z)},
            number(collider.actor),
            collider.collider};
}

const std::vector<BitstepSegment>& overlay_of(const World& world) {
    thread_local std::vector<BitstepSegment> kept;
    kept.clear();
    // So that an empty overlay is not null, which would mean a failure.
    kept.reserve(1);
    for (const Wireframe& frame : wireframes(world)) {
        if (!frame.enabled) continue;
        for (const Segment& each : frame.segments)
            kept.push_back(for_drawing(each, frame.collider));
    }
    return kept;
}

}  // namespace
}  // namespace bitstep::c

const BitstepSegment* bitstep_world_overlay(const BitstepWorld* world, size_t* count) {
    const auto work = [&] {
        const auto& segments = bitstep::c::overlay_of(bitstep::c::world_of(world));
        *count = segments.size();
        return segments.data();
    };
    return bitstep::c::guarded<const BitstepSegment*>(work, world, count);
}
