#include "world/bulk.hpp"

#include "bitstep/internal/wording.hpp"
#include "bitstep/limits.hpp"
#include "collision/space.hpp"
#include "state/patch.hpp"

namespace bitstep {

Bulk bulk_of_names(const Text& name, const Text& kind) {
    return {0, name.view().size() + kind.view().size()};
}

Bulk bulk_of(const Collider& collider) {
    Bulk bulk{1, collider.name.view().size() + collider.channel.view().size()};
    for (const auto& response : collider.responses) bulk.name_bytes += response.name.view().size();
    return bulk;
}

Bulk bulk_of(const std::vector<Collider>& colliders) {
    Bulk bulk;
    for (const Collider& collider : colliders) bulk = bulk + bulk_of(collider);
    return bulk;
}

Bulk bulk_of(const Value& value) {
    if (const auto* text = value.get_if<Text>()) return {.variable_bytes = text->view().size()};
    const auto* const list = value.get_if<Value::List>();
    if (list == nullptr) return {};
    Bulk bulk{.variable_items = list->size()};
    for (const Value& item : *list) {
        const auto* const text = item.get_if<Text>();
        if (text == nullptr) break;  // A variable's items are all of one type.
        bulk.variable_bytes += text->view().size();
    }
    return bulk;
}

Bulk bulk_of(const Values& vars) {
    Bulk bulk;
    for (const Values::Entry& var : vars) bulk = bulk + bulk_of(var.value);
    return bulk;
}

Bulk bulk_of(const ActorPatch& patch, const NameMap<ActorPatch>& templates) {
    const ActorPatch* const base = find_template(patch, templates);
    Bulk bulk = bulk_of_names(patch.name.value_or(Text{}), patch.kind.value_or(Text{}));
    if (patch.colliders) bulk = bulk + bulk_of(*patch.colliders);
    bulk = bulk + bulk_of(patch.vars);
    if (base == nullptr) return bulk;

    if (base->name && !patch.name) bulk = bulk + bulk_of_names(*base->name, {});
    if (base->colliders && !patch.colliders) bulk = bulk + bulk_of(*base->colliders);
    for (const auto& [name, value] : base->vars) {
        if (patch.vars.find(name.view()) == nullptr) bulk = bulk + bulk_of(value);
    }
    return bulk;
}

Status check_bulk(const Bulk& total) {
    if (total.colliders > colliders_max) {
        return Error{internal::over_limit(colliders_max, "colliders")};
    }
    if (total.name_bytes > name_bytes_max) {
        return Error{internal::over_limit(name_bytes_max, "bytes of names, kinds and channels")};
    }
    if (total.variable_bytes > variable_bytes_max) {
        return Error{internal::over_limit(variable_bytes_max, "bytes in actors' variables")};
    }
    if (total.variable_items > variable_items_max) {
        return Error{internal::over_limit(variable_items_max, "list items in actors' variables")};
    }
    return {};
}

Status check_pair_channels(const Space& space, std::size_t longest_channel) {
    const std::uint64_t sides = 2 * std::uint64_t{space.pairs().size()};
    if (sides * longest_channel <= pair_channel_bytes_max) return {};
    std::uint64_t bytes = 0;
    for (const FoundPair& pair : space.pairs()) {
        bytes += space.channel_name(pair.channel_a).view().size();
        bytes += space.channel_name(pair.channel_b).view().size();
    }
    if (bytes <= pair_channel_bytes_max) return {};
    return Error{
        internal::over_limit(pair_channel_bytes_max, "bytes of channels in one tick's pairs")};
}

}  // namespace bitstep
