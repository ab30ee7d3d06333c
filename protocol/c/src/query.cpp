#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_writer.hpp"
#include "boundary.hpp"

namespace bitstep::c {
namespace {

/// Writes the hits that `find` gives for the filter, once all the parameters have proved sound.
template <class Find>
Result<const char*> answer(const World& world, json::ObjectReader& params, Find find) {
    QueryFilter filter;
    params.flattened(filter);
    if (const Status status = params.finish(); !status) return status.error();
    std::string text;
    json::Writer out{text};
    out.begin_object().field("tick", world.tick()).field("hits", find(filter)).end_object();
    return hand_over(std::move(text));
}

std::vector<RayHit> as_list(const std::optional<RayHit>& hit) {
    return hit ? std::vector{*hit} : std::vector<RayHit>{};
}

Result<const char*> pick(const World& world, json::ObjectReader& params) {
    Camera camera;
    Fixed x;
    Fixed y;
    json::Reach reach{Fixed::from_raw(INT64_MAX)};
    params.required("camera", camera);
    params.required("x", x);
    params.required("y", y);
    params.optional("max_distance", reach);
    return answer(world, params, [&](const QueryFilter& filter) {
        return as_list(world.query_ray(pick_ray(camera, x, y, reach.value), filter));
    });
}

Result<const char*> query(const World& world, std::string_view method, json::ObjectReader params) {
    if (method == "query_pick") return pick(world, params);
    if (method == "query_shape") {
        PlacedShape shape;
        params.flattened(shape);
        return answer(world, params,
                      [&](const auto& filter) { return world.query_shape(shape, filter); });
    }
    Ray ray;
    params.flattened(ray);
    if (method == "query_ray") {
        return answer(world, params,
                      [&](const auto& filter) { return as_list(world.query_ray(ray, filter)); });
    }
    if (method == "query_ray_all") {
        return answer(world, params,
                      [&](const auto& filter) { return world.query_ray_all(ray, filter); });
    }
    if (method == "query_sphere_cast") {
        Fixed radius;
        params.required("radius", radius, {size_min.raw(), size_max.raw()});
        return answer(world, params, [&](const auto& filter) {
            return as_list(world.query_sphere_cast(ray, radius, filter));
        });
    }
    return Error{"expected query_ray, query_ray_all, query_sphere_cast, query_pick or query_shape"};
}

}  // namespace
}  // namespace bitstep::c

const char* bitstep_world_query(const BitstepWorld* world, const char* method,
                                const char* params_json) {
    using namespace bitstep;
    const auto work = [&]() -> Result<const char*> {
        const Result<json::Document> params = json::parse(params_json);
        if (!params) return params.error();
        return c::query(c::world_of(world), method, json::ObjectReader{**params});
    };
    return c::guarded<const char*>(work, world, method, params_json);
}
