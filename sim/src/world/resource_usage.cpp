#include "world/resource_usage.hpp"

#include "bitstep/internal/wording.hpp"
#include "bitstep/limits.hpp"
#include "collision/space.hpp"
#include "member_count.hpp"
#include "state/chunked_list.hpp"
#include "state/patch.hpp"

namespace bitstep {

ResourceUsage usage_of_names(const Text& name, const Text& kind) {
    return {0, name.view().size() + kind.view().size()};
}

ResourceUsage usage_of(const Collider& collider) {
    static_assert(member_count<Collider> == 7, "count the new field here if its size can vary");
    ResourceUsage usage{1, collider.name.view().size() + collider.channel.view().size()};
    for (const auto& response : collider.responses) usage.name_bytes += response.name.view().size();
    return usage;
}

ResourceUsage usage_of(const std::vector<Collider>& colliders) {
    ResourceUsage usage;
    for (const Collider& collider : colliders) usage = usage + usage_of(collider);
    return usage;
}

ResourceUsage usage_of(const Value& value) {
    if (const auto* text = value.get_if<Text>()) return {.variable_bytes = text->view().size()};
    if (const ChunkedList* const chunks = ChunkedList::of(value))
        return {.variable_bytes = chunks->text_bytes(), .variable_items = chunks->size()};
    const auto* const list = value.get_if<Value::List>();
    if (list == nullptr) return {};
    ResourceUsage usage{.variable_items = list->size()};
    for (const Value& item : *list) {
        const auto* const text = item.get_if<Text>();
        if (text == nullptr) break;  // A variable's items are all of one type.
        usage.variable_bytes += text->view().size();
    }
    return usage;
}

ResourceUsage usage_of(const Values& vars) {
    ResourceUsage usage;
    for (const Values::Entry& var : vars) usage = usage + usage_of(var.value);
    return usage;
}

ResourceUsage usage_of(const ActorPatch& patch, const NameMap<ActorPatch>& templates) {
    const ActorPatch* const base = find_template(patch, templates);
    ResourceUsage usage = usage_of_names(patch.name.value_or(Text{}), patch.kind.value_or(Text{}));
    if (patch.colliders) usage = usage + usage_of(*patch.colliders);
    usage = usage + usage_of(patch.vars);
    if (base == nullptr) return usage;

    if (base->name && !patch.name) usage = usage + usage_of_names(*base->name, {});
    if (base->colliders && !patch.colliders) usage = usage + usage_of(*base->colliders);
    for (const auto& [name, value] : base->vars) {
        if (patch.vars.find(name.view()) == nullptr) usage = usage + usage_of(value);
    }
    return usage;
}

Status check_usage(const ResourceUsage& total) {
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
    for (const ContactPair& pair : space.pairs()) {
        bytes += space.channel_name(pair.channel_a).view().size();
        bytes += space.channel_name(pair.channel_b).view().size();
    }
    if (bytes <= pair_channel_bytes_max) return {};
    return Error{
        internal::over_limit(pair_channel_bytes_max, "bytes of channels in one tick's pairs")};
}

}  // namespace bitstep
