#include <algorithm>
#include <tuple>

#include "collision/geometry/cast.hpp"
#include "collision/geometry/narrow_phase.hpp"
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

/// One query. Constructing it brings the broad phase up to date.
class Space::QueryContext {
public:
    QueryContext(Space& space, const QueryFilter& filter)
        : space_(space),
          filter_(filter),
          own_(space.filters_.for_query(filter.channel, filter.responses)) {
        if (!space.changed_.empty()) space.apply_changes();
        space.broad_phase_.refresh(space.filters_);
        space.excluded_.clear();
        if (filter.exclude.empty()) return;
        space.excluded_.assign(filter.exclude.begin(), filter.exclude.end());
        std::sort(space.excluded_.begin(), space.excluded_.end());  // Need not be stable.
    }

    /// Calls `take` with each collider that the shape penetrates.
    template <class Take>
    void find(const Convex& convex, const Take& take) const {
        search(convex, [&](const broad::ColliderData& collider, Response response) {
            Manifold manifold;
            if (!collide(convex, collider.convex, manifold)) return;
            take(ShapeHit{target(collider.tag), response, manifold});
        });
    }

    /// Calls `take` for each collider that the cast hits. `take` may shorten the cast.
    template <class Take>
    void find(const Cast& cast, const Take& take) const {
        search(cast, [&](const broad::ColliderData& collider, Response response) {
            CastHit hit;
            if (!intersect(cast, collider.convex, hit)) return;
            take(RayHit{target(collider.tag), response, hit.distance, hit.point, hit.normal});
        });
    }

private:
    template <class Region, class Test>
    void search(const Region& region, const Test& test) const {
        run_kernel([&] {
            space_.broad_phase_.search(region, own_, [&](const broad::ColliderData& collider) {
                const Response response = response_to(collider.tag);
                if (response != Response::ignore) test(collider, response);
            });
        });
    }

    /// `ignore` for whatever the filter leaves out.
    [[nodiscard]] Response response_to(const broad::ColliderTag& tag) const {
        const std::vector<ActorId>& excluded = space_.excluded_;
        if (std::binary_search(excluded.begin(), excluded.end(), tag.actor))
            return Response::ignore;
        const Response own = own_.response_to(tag.channel);
        if (own == Response::block) return own;
        const Response both = std::max(own, response_from(tag.filter));
        return filter_.blocking_only && both != Response::block ? Response::ignore : both;
    }

    [[nodiscard]] Response response_from(FilterId id) const {
        const ChannelNumber channel = own_.channel;
        if (channel != unnumbered_channel) return space_.filters_[id].response_to(channel);
        return response_in(space_.filters_.responses(id), filter_.channel);
    }

    [[nodiscard]] ColliderRef target(const broad::ColliderTag& tag) const {
        return {tag.actor, tag.index, space_.filters_.channel_name(tag.channel)};
    }

    Space& space_;
    const QueryFilter& filter_;
    const ChannelFilter& own_;
};

std::vector<ShapeHit> Space::query_shape(const PlacedShape& shape, const QueryFilter& filter) {
    std::vector<ShapeHit> hits;
    const Convex convex = make_convex(shape);
    QueryContext(*this, filter).find(convex, [&hits](ShapeHit&& hit) {
        hits.push_back(std::move(hit));
    });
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
    const std::optional<Cast> cast = make_cast(ray);
    if (!cast) return hits;
    QueryContext(*this, filter).find(*cast, [&hits](RayHit&& hit) {
        hits.push_back(std::move(hit));
    });
    std::sort(hits.begin(), hits.end(), is_nearer);
    return hits;
}

std::optional<RayHit> Space::query_sphere_cast(const Ray& path, Fixed radius,
                                               const QueryFilter& filter) {
    std::optional<RayHit> nearest;
    std::optional<Cast> cast = make_cast(path, radius);
    if (!cast) return nearest;
    QueryContext(*this, filter).find(*cast, [&](RayHit&& hit) {
        if (nearest && !is_nearer(hit, *nearest)) return;
        cast->length = hit.distance.raw();
        nearest = std::move(hit);
    });
    return nearest;
}

}  // namespace bitstep
