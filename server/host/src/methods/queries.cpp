#include "bitstep/internal/json_query.hpp"
#include "bitstep/limits.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {

Answer query(const Call& call) {
    const Source source = Source::read(call->params());
    const json::Query run = *json::read_query(call->exchange().method(), call->params());
    return read_source(call, source, Reading::brief,
                       [run](const Moment& moment) { return run(moment.world); });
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
