// The documented accuracy, as code. Each error is a fraction of its tolerance, so 1 is the limit.
#pragma once

#include <optional>
#include <string_view>

#include "collision/geometry/cast.hpp"
#include "trials.hpp"

namespace bitstep::reference {

struct WorstError {
    double share = 0;
    std::string_view what;

    void note(std::string_view name, double error, double allowed) {
        if (error / allowed > share || std::isnan(error)) *this = {error / allowed, name};
    }
};

inline std::optional<CastHit> hit_of(const CastTrial& trial) {
    const std::optional<Cast> cast = make_cast(trial.ray, trial.radius);
    CastHit hit;
    if (!cast || !intersect(*cast, make_convex(trial.target), hit)) return std::nullopt;
    return hit;
}

inline WorstError contact_error(const PairTrial& trial, const std::optional<Manifold>& found) {
    const ReferenceShape a{trial.a};
    const ReferenceShape b{trial.b};
    const double tolerance = std::max(a.tolerance(), b.tolerance());
    const double depth = signed_depth(a, b);
    WorstError worst;
    if (!found) {
        worst.note("a missed pair", depth, tolerance);
        return worst;
    }
    worst.note("depth", std::abs(real(found->depth) - depth), tolerance);
    worst.note("the normal's length", std::abs(length(real(found->normal)) - 1), 1e-4);
    ReferenceShape moved = b;
    moved.centre = b.centre + real(found->normal) * real(found->depth);
    worst.note("the way out", std::abs(signed_depth(a, moved)), 2 * tolerance + 1e-4 * depth);
    const Vector point = real(found->point);
    worst.note("point", std::abs(std::max(a.distance(point), b.distance(point))), tolerance);
    return worst;
}

inline WorstError gap_error(const PairTrial& trial, Fixed found) {
    const ReferenceShape a{trial.a};
    const ReferenceShape b{trial.b};
    const double expected = std::max(0.0, -signed_depth(a, b));
    WorstError worst;
    worst.note("gap", std::abs(real(found) - expected),
               std::max(a.tolerance(), b.tolerance()) + 2e-8 * expected);
    return worst;
}

inline WorstError cast_error(const CastTrial& trial, const std::optional<CastHit>& found) {
    const ReferenceShape target{trial.target};
    ReferenceShape grown = target;
    grown.radius += real(trial.radius);
    const Vector origin = real(trial.ray.origin);
    const Vector way = unit(real(trial.ray.direction));
    const double tolerance = grown.tolerance() + 1e-8 * length(origin - target.centre);
    const Vector end = origin + way * real(found ? found->distance : trial.ray.max_distance);
    const Vector normal = found ? real(found->normal) : Vector{};
    WorstError worst;
    if (found && found->distance == 0 && length(normal + way) < 1e-4) {
        worst.note("a start that is not inside", grown.distance(origin), tolerance);
        return worst;
    }
    worst.note("an earlier entry", -grown.clearance(origin, end), tolerance);
    if (!found) return worst;

    const Vector point = real(found->point);
    worst.note("the normal's length", std::abs(length(normal) - 1), 1e-4);
    worst.note("a point off the surface", std::abs(target.distance(point)), tolerance);
    worst.note("a point off the cast", length(point + normal * real(trial.radius) - end),
               tolerance + 2e-5 * real(trial.radius));
    // Only the outward normal leads away from a convex surface at full speed.
    const double step = 1e4 * tolerance;
    worst.note("the normal", step - target.distance(point + unit(normal) * step), tolerance);
    return worst;
}

}  // namespace bitstep::reference
