#include <algorithm>
#include <tuple>

#include "collision/geometry/beam.hpp"
#include "collision/geometry/collide.hpp"
#include "collision/space.hpp"
#include "cpu.hpp"

namespace bitstep {
namespace {

auto order_of(const ColliderRef& target) {
    return std::tuple{target.actor, target.collider};
}

bool is_nearer(const RayHit& a, const RayHit& b) {
    if (a.distance != b.distance) return a.distance < b.distance;
    return order_of(a.target) < order_of(b.target);
}

}  // namespace

/// One query: the space brought up to date, and the colliders that the filter lets it see.
class Space::Query {
public:
    Query(Space& space, const QueryFilter& filter)
        : space_(space),
          filter_(filter),
          own_(space.filters_.for_query(filter.channel, filter.responses)) {
        if (!space.changed_.empty()) space.apply_changes();
        space.broad_phase_.refresh(space.filters_);
        space.excluded_.clear();
        if (filter.exclude.empty()) return;
        space.excluded_.assign(filter.exclude.begin(), filter.exclude.end());
        std::sort(space.excluded_.begin(), space.excluded_.end());  // Equal ids are alike.
    }

    /// Calls `take` with each collider that the solid penetrates.
    template <class Take>
    void find(const Solid& solid, const Take& take) const {
        search(solid, [&](const broad::Member& member, Response response) {
            Manifold manifold;
            if (!collide(solid, member.solid, manifold)) return;
            take(ShapeHit{target(member.tag), response, manifold});
        });
    }

    /// Calls `take` with each collider that the beam meets. `take` may shorten the beam.
    template <class Take>
    void find(const Beam& beam, const Take& take) const {
        search(beam, [&](const broad::Member& member, Response response) {
            Impact impact;
            if (!cast(beam, member.solid, impact)) return;
            take(
                RayHit{target(member.tag), response, impact.distance, impact.point, impact.normal});
        });
    }

private:
    template <class Region, class Test>
    void search(const Region& region, const Test& test) const {
        run_kernel([&] {
            space_.broad_phase_.search(region, own_, [&](const broad::Member& member) {
                const Response response = response_to(member.tag);
                if (response != Response::ignore) test(member, response);
            });
        });
    }

    /// `ignore` for whatever the filter leaves out.
    [[nodiscard]] Response response_to(const broad::Tag& tag) const {
        const std::vector<ActorId>& excluded = space_.excluded_;
        if (std::binary_search(excluded.begin(), excluded.end(), tag.actor))
            return Response::ignore;
        const Response own = own_.answer(tag.channel);
        if (own == Response::block) return own;
        const Response both = std::max(own, answer_from(tag.filter));
        return filter_.blocking_only && both != Response::block ? Response::ignore : both;
    }

    [[nodiscard]] Response answer_from(FilterId id) const {
        const ChannelNumber channel = own_.channel;
        if (channel != unnumbered_channel) return space_.filters_[id].answer(channel);
        return answer_to(space_.filters_.responses(id), filter_.channel);
    }

    [[nodiscard]] ColliderRef target(const broad::Tag& tag) const {
        return {tag.actor, tag.index, space_.filters_.channel_name(tag.channel)};
    }

    Space& space_;
    const QueryFilter& filter_;
    const ChannelFilter& own_;
};

std::vector<ShapeHit> Space::query_shape(const PlacedShape& shape, const QueryFilter& filter) {
    std::vector<ShapeHit> hits;
    const Solid solid = make_solid(shape);
    Query(*this, filter).find(solid, [&hits](ShapeHit&& hit) { hits.push_back(std::move(hit)); });
    std::sort(hits.begin(), hits.end(), [](const ShapeHit& a, const ShapeHit& b) {
        return order_of(a.target) < order_of(b.target);
    });
    return hits;
}

std::optional<RayHit> Space::query_ray(const Ray& ray, const QueryFilter& filter) {
    return query_sphere_cast(ray, 0, filter);
}

std::vector<RayHit> Space::query_ray_all(const Ray& ray, const QueryFilter& filter) {
    std::vector<RayHit> hits;
    const std::optional<Beam> beam = make_beam(ray);
    if (!beam) return hits;
    Query(*this, filter).find(*beam, [&hits](RayHit&& hit) { hits.push_back(std::move(hit)); });
    std::sort(hits.begin(), hits.end(), is_nearer);
    return hits;
}

std::optional<RayHit> Space::query_sphere_cast(const Ray& path, Fixed radius,
                                               const QueryFilter& filter) {
    std::optional<RayHit> nearest;
    std::optional<Beam> beam = make_beam(path, radius);
    if (!beam) return nearest;
    Query(*this, filter).find(*beam, [&](RayHit&& hit) {
        if (nearest && !is_nearer(hit, *nearest)) return;
        beam->length = hit.distance.raw();
        nearest = std::move(hit);
    });
    return nearest;
}

}  // namespace bitstep
