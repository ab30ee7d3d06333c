#include "bitstep/internal/json_query.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {

Answer query(const Call& call) {
    const Source source = Source::read(call->params());
    const json::Query run = *json::read_query(call->exchange().method(), call->params());
    return read_source(call, source, Reading::brief,
                       [run](const Moment& moment) { return run(moment.world); });
}

Answer geometry(const Call& call) {
    const auto result = json::answer_geometry(call->exchange().method(), call->params());
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    BITSTEP_ASSERT(result.has_value());
    return *result;
}

}  // namespace bitstep::host
