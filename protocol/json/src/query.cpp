#include <cstdint>
#include <optional>
#include <vector>

#include "bitstep/internal/json_query.hpp"
#include "bitstep/internal/json_writer.hpp"

namespace bitstep::json {
namespace {

std::vector<RayHit> as_list(const std::optional<RayHit>& hit) {
    return hit ? std::vector{*hit} : std::vector<RayHit>{};
}

template <class T>
T read_flattened(ObjectReader& params) {
    T value;
    params.flattened(value);
    return value;
}

/// Reads the filter, and answers with the hits that `find` gives for it.
template <class Find>
Query filtered(ObjectReader& params, Find find) {
    return [find, filter = read_flattened<QueryFilter>(params)](const World& world) {
        std::string text;
        Writer out{text};
        out.begin_object().field("tick", world.tick()).field("hits", find(world, filter));
        out.end_object();
        return text;
    };
}

Query read_ray(ObjectReader& params) {
    const auto ray = read_flattened<Ray>(params);
    return filtered(params, [ray](const World& world, const QueryFilter& filter) {
        return as_list(world.query_ray(ray, filter));
    });
}

Query read_ray_all(ObjectReader& params) {
    const auto ray = read_flattened<Ray>(params);
    return filtered(params, [ray](const World& world, const QueryFilter& filter) {
        return world.query_ray_all(ray, filter);
    });
}

Query read_sphere_cast(ObjectReader& params) {
    const auto path = read_flattened<Ray>(params);
    Fixed radius;
    params.required("radius", radius, internal::between(size_min, size_max));
    return filtered(params, [path, radius](const World& world, const QueryFilter& filter) {
        return as_list(world.query_sphere_cast(path, radius, filter));
    });
}

Query read_pick(ObjectReader& params) {
    Camera camera;
    Fixed x;
    Fixed y;
    Reach reach{Fixed::from_raw(INT64_MAX)};
    params.required("camera", camera);
    params.required("x", x);
    params.required("y", y);
    params.optional("max_distance", reach);
    return filtered(params, [=](const World& world, const QueryFilter& filter) {
        return as_list(world.query_ray(pick_ray(camera, x, y, reach.value), filter));
    });
}

Query read_shape(ObjectReader& params) {
    const auto shape = read_flattened<PlacedShape>(params);
    return filtered(params, [shape](const World& world, const QueryFilter& filter) {
        return world.query_shape(shape, filter);
    });
}

}  // namespace

Result<Query> read_query(std::string_view method, ObjectReader& params) {
    if (method == "query_ray") return read_ray(params);
    if (method == "query_ray_all") return read_ray_all(params);
    if (method == "query_sphere_cast") return read_sphere_cast(params);
    if (method == "query_pick") return read_pick(params);
    if (method == "query_shape") return read_shape(params);
    return Error{"expected query_ray, query_ray_all, query_sphere_cast, query_pick or query_shape"};
}

}  // namespace bitstep::json
