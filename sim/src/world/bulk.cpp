#include "world/bulk.hpp"

#include "bitstep/internal/wording.hpp"
#include "bitstep/limits.hpp"

namespace bitstep {

Bulk bulk_of_names(const Text& name, const Text& kind) {
    return {0, name.view().size() + kind.view().size()};
}

Bulk bulk_of(const Collider& collider) {
    Bulk bulk{1, collider.name.view().size() + collider.channel.view().size()};
    for (const auto& response : collider.responses) bulk.name_bytes += response.name.view().size();
    return bulk;
}

Bulk bulk_of(const Actor& actor) {
    Bulk bulk = bulk_of_names(actor.name, actor.kind);
    for (const Collider& collider : actor.colliders) bulk = bulk + bulk_of(collider);
    return bulk;
}

Status check_bulk(const Bulk& total) {
    if (total.colliders > colliders_max) {
        return Error{internal::over_limit(colliders_max, "colliders")};
    }
    if (total.name_bytes > name_bytes_max) {
        return Error{internal::over_limit(name_bytes_max, "bytes of names, kinds and channels")};
    }
    return {};
}

}  // namespace bitstep
