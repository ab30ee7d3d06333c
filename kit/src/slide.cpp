#include "slide.hpp"

#include "planes.hpp"

namespace bitstep::kit {

Slide slide(const Mover& mover, const Vec3& from, const Vec3& motion, const ActorFilter& hits,
            Fixed margin) {
    Slide result{.position = from};
    Planes planes;
    Vec3 left = limited(motion);
    for (int count = 0; count < sweeps_max; ++count) {
        Sweep sweep = mover.sweep(result.position, planes.slide(left), hits, margin);
        result.position += sweep.travel;
        if (!sweep.blocked()) break;
        planes.add(sweep.touches.front().contact.normal);
        left = sweep.rest_of(left);
        result.stops.push_back({result.position, std::move(sweep.touches.front())});
    }
    return result;
}

}  // namespace bitstep::kit
