#include <utility>

#include "bitstep/collision/camera.hpp"
#include "bitstep/limits.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {
namespace {

/// Further than any two points of a world are apart.
constexpr Fixed across_the_world = 4'000'000;

std::vector<RayHit> as_list(const std::optional<RayHit>& hit) {
    return hit ? std::vector{*hit} : std::vector<RayHit>{};
}

/// Reads the source and the filter, and answers with the hits that `find` returns.
template <class Find>
Answer run_query(const Call& call, Find find) {
    const Source source = Source::read(call->params());
    QueryFilter filter;
    call->params().flattened(filter);
    return read_source(call, source, Reading::brief, [find, filter](const Moment& moment) {
        const World& world = moment.world;
        return Object{}.field("tick", world.tick()).field("hits", find(world, filter)).text();
    });
}

Ray read_ray(const Call& call) {
    Ray ray;
    call->params().flattened(ray);
    return ray;
}

}  // namespace

Answer query_ray(const Call& call) {
    return run_query(call, [ray = read_ray(call)](const World& world, const QueryFilter& filter) {
        return as_list(world.query_ray(ray, filter));
    });
}

Answer query_ray_all(const Call& call) {
    return run_query(call, [ray = read_ray(call)](const World& world, const QueryFilter& filter) {
        return world.query_ray_all(ray, filter);
    });
}

Answer query_sphere_cast(const Call& call) {
    const Ray path = read_ray(call);
    Fixed radius;
    call->params().required("radius", radius, internal::between(size_min, size_max));
    return run_query(call, [path, radius](const World& world, const QueryFilter& filter) {
        return as_list(world.query_sphere_cast(path, radius, filter));
    });
}

Answer query_pick(const Call& call) {
    json::ObjectReader& params = call->params();
    Camera camera;
    Fixed x;
    Fixed y;
    json::Reach reach{across_the_world};
    params.required("camera", camera);
    params.required("x", x);
    params.required("y", y);
    params.optional("max_distance", reach);
    return run_query(call, [=](const World& world, const QueryFilter& filter) {
        return as_list(world.query_ray(pick_ray(camera, x, y, reach.value), filter));
    });
}

Answer query_shape(const Call& call) {
    PlacedShape shape;
    call->params().flattened(shape);
    return run_query(call, [shape](const World& world, const QueryFilter& filter) {
        return world.query_shape(shape, filter);
    });
}

Answer explain_pair(const Call& call) {
    const Source source = Source::read(call->params());
    ActorId a = ActorId::none;
    ActorId b = ActorId::none;
    call->params().required("a", a);
    call->params().required("b", b);
    return read_source(call, source, Reading::brief, [a, b](const Moment& moment) -> Answer {
        const World& world = moment.world;
        if (std::uint64_t{world.collider_count(a)} * world.collider_count(b) >
            explained_pairs_max) {
            return refusal("limit", "explain_pair has a limit of {} pairs of colliders",
                           explained_pairs_max);
        }
        const auto pairs = world.explain_pair(a, b);
        if (!pairs) return refusal("unknown_actor", "{}", pairs.error().text());
        return Object{}.field("tick", world.tick()).field("pairs", *pairs).text();
    });
}

}  // namespace bitstep::host
