// Says why two actors' colliders pair, or why they do not.
#include "world/explain.hpp"

#include <algorithm>

#include "bitstep/internal/wording.hpp"
#include "world/world_state.hpp"

namespace bitstep {
namespace {

/// One collider, with everything that its pairing depends on.
struct ExplainedCollider {
    ColliderRef ref;
    Collider collider;
    PlacedShape placed;
};

std::vector<ExplainedCollider> colliders_of(const World& world, ActorId id) {
    std::vector<ExplainedCollider> colliders;
    for (std::uint32_t index = 0; index < world.collider_count(id); ++index) {
        const Collider collider = *world.collider(id, index);
        colliders.push_back({{id, index, collider.channel}, collider, *world.placed(id, index)});
    }
    return colliders;
}

// The pass always tests from the lower id, and ties must break the same way here.
std::optional<Manifold> manifold_between(const ExplainedCollider& a, const ExplainedCollider& b) {
    if (a.ref.actor <= b.ref.actor) return contact(a.placed, b.placed);
    std::optional<Manifold> manifold = contact(b.placed, a.placed);
    if (manifold) manifold->normal = -manifold->normal;
    return manifold;
}

PairExplanation explain(const World& world, const ExplainedCollider& a,
                        const ExplainedCollider& b) {
    PairExplanation explanation{.a = a.ref,
                                .b = b.ref,
                                .a_response = response_in(a.collider.responses, b.ref.channel),
                                .b_response = response_in(b.collider.responses, a.ref.channel),
                                .manifold = manifold_between(a, b)};
    explanation.response = std::max(explanation.a_response, explanation.b_response);
    if (!explanation.manifold) explanation.gap = gap(a.placed, b.placed);
    explanation.verdict = verdict_on(world, explanation, a.collider.enabled && b.collider.enabled,
                                     explanation.manifold.has_value());
    return explanation;
}

}  // namespace

Verdict verdict_on(const World& world, const PairExplanation& pair, bool are_enabled,
                   bool are_in_contact) {
    if (pair.a.actor == pair.b.actor) return Verdict::same_actor;
    if (!world.alive(pair.a.actor) || !world.alive(pair.b.actor)) return Verdict::destroyed;
    if (!are_enabled) return Verdict::disabled;
    if (pair.response == Response::ignore) return Verdict::ignored;
    if (!are_in_contact) return Verdict::apart;
    return world.paused() ? Verdict::paused : Verdict::pair;
}

Result<std::vector<PairExplanation>> World::explain_pair(ActorId a, ActorId b) const {
    for (const ActorId id : {a, b}) {
        if (exists(id)) continue;
        const bool may_have_left = id != ActorId::none && number(id) < state_->counters.next_id;
        return Error{"there is no actor " + std::to_string(number(id)) +
                         (may_have_left ? "; if there was, it has been destroyed" : ""),
                     id == a ? "/a" : "/b"};
    }
    if (std::uint64_t{collider_count(a)} * collider_count(b) > explained_pairs_max) {
        return Error{"these actors have " +
                     internal::over_limit(explained_pairs_max, "pairs of colliders to explain")};
    }

    std::vector<PairExplanation> explanations;
    const std::vector<ExplainedCollider> seconds = colliders_of(*this, b);
    for (const ExplainedCollider& first : colliders_of(*this, a)) {
        for (const ExplainedCollider& second : seconds)
            explanations.push_back(explain(*this, first, second));
    }
    if (const auto pair_2d = explain_2d(*this, a, b)) explanations.push_back(*pair_2d);
    return explanations;
}

}  // namespace bitstep
