// The description of what only JSON carries: queries, their results and differences. Bytes never
// hold these, so their tags only give the order.
#pragma once

#include "bitstep/internal/actor_fields.hpp"
#include "bitstep/internal/json_types.hpp"
#include "bitstep/internal/report_fields.hpp"

namespace bitstep::internal {

inline constexpr Range above_zero{.min = 1};

template <>
struct Describe<QueryFilter> {
    static void fields(auto&& visit, auto&... filter) {
        visit(Field{1, "channel"}, filter.channel...);
        visit(Field{2, "responses"}, filter.responses...);
        visit(Field{3, "blocking_only"}, filter.blocking_only...);
        visit(Field{4, "exclude"}, filter.exclude...);
        visit(Field{5, "channels"}, filter.channels...);
    }
};

/// A `Ray` as JSON gives it.
struct RayQuery {
    Vec3 origin;
    json::Direction direction;
    json::MaxDistance max_distance;
};

template <>
struct Describe<RayQuery> {
    static void fields(auto&& visit, auto&... ray) {
        visit(Field{1, "origin", Presence::required}, ray.origin...);
        visit(Field{2, "direction", Presence::required}, ray.direction...);
        visit(Field{3, "max_distance", Presence::required}, ray.max_distance...);
    }
};

template <>
struct Describe<PlacedShape> {
    static void fields(auto&& visit, auto&... placed) {
        visit(Field{1, "shape", Presence::required}, placed.shape...);
        visit(Field{2, "position", Presence::required}, placed.position...);
        visit(Field{3, "rotation"}, placed.rotation...);
    }
};

template <>
struct Names<Projection> {
    static constexpr std::array<std::string_view, 2> names{"perspective", "orthographic"};
};

template <>
struct Describe<Camera> {
    static void fields(auto&& visit, auto&... camera) {
        visit(Field{1, "position", Presence::always}, camera.position...);
        visit(Field{2, "rotation"}, camera.rotation...);
        visit(Field{3, "projection"}, camera.projection...);
        visit(Field{4, "fov", Presence::optional, {1, Fixed{180}.raw() - 1}}, camera.fov...);
        visit(Field{5, "height", Presence::optional, above_zero}, camera.height...);
        visit(Field{6, "viewport_width", Presence::optional, above_zero}, camera.viewport_width...);
        visit(Field{7, "viewport_height", Presence::optional, above_zero},
              camera.viewport_height...);
    }
};

template <>
struct Describe<RayHit> {
    static void fields(auto&& visit, auto&... hit) {
        visit(Field{1, "target", Presence::flattened}, hit.target...);
        visit(Field{2, "response", Presence::required}, hit.response...);
        visit(Field{3, "distance", Presence::required}, hit.distance...);
        visit(Field{4, "point", Presence::required}, hit.point...);
        visit(Field{5, "normal", Presence::required}, hit.normal...);
        visit(Field{6, "penetration"}, hit.penetration...);
    }
};

template <>
struct Describe<ShapeHit> {
    static void fields(auto&& visit, auto&... hit) {
        visit(Field{1, "target", Presence::flattened}, hit.target...);
        visit(Field{2, "response", Presence::required}, hit.response...);
        visit(Field{3, "manifold", Presence::flattened}, hit.manifold...);
    }
};

template <>
struct Names<Verdict> {
    static constexpr std::array<std::string_view, 7> names{
        "pair", "same_actor", "destroyed", "disabled", "ignored", "apart", "paused"};
};

template <>
struct Describe<PairExplanation> {
    static void fields(auto&& visit, auto&... pair) {
        Describe<Pair>::fields(visit, pair...);
        visit(Field{3, "a_response", Presence::required}, pair.a_response...);
        visit(Field{4, "b_response", Presence::required}, pair.b_response...);
        visit(Field{5, "response", Presence::required}, pair.response...);
        visit(Field{6, "verdict", Presence::required}, pair.verdict...);
        visit(Field{7, "manifold"}, pair.manifold...);
        visit(Field{8, "gap", Presence::always}, pair.gap...);
        visit(Field{9, "is_2d"}, pair.is_2d...);
    }
};

template <>
struct Describe<Difference> {
    static void fields(auto&& visit, auto&... difference) {
        visit(Field{1, "actor"}, difference.actor...);
        visit(Field{2, "field", Presence::required}, difference.field...);
        visit(Field{3, "a", Presence::required}, difference.a...);
        visit(Field{4, "b", Presence::required}, difference.b...);
    }
};

/// The names by which JSON picks among a variant's alternatives, in their order.
template <class V>
inline constexpr std::array<std::string_view, 0> choice_names{};
template <class... Alternatives>
inline constexpr std::array<std::string_view, sizeof...(Alternatives)>
    choice_names<std::variant<Alternatives...>>{Describe<Alternatives>::name...};

}  // namespace bitstep::internal
