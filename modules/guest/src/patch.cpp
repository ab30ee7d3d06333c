// The methods of `World` that take or return an `ActorPatch`. It is the one type that is converted,
// because libc++ pads a variant of optionals differently from one version to the next.
#include <cstring>
#include <forward_list>

#include "call.hpp"

namespace bitstep {
namespace {

/// Copies the bytes, so only one of the two may be destroyed.
template <class To, class From>
void copy_bytes(To& to, const From& from) {
    static_assert(guest::has_layout_of<To, From>);
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
}

void copy_plain_fields(auto& to, const auto& from) {
    copy_bytes(to.id, from.id);
    copy_bytes(to.name, from.name);
    copy_bytes(to.kind, from.kind);
    copy_bytes(to.position, from.position);
    copy_bytes(to.rotation, from.rotation);
    copy_bytes(to.scale, from.scale);
    copy_bytes(to.colliders, from.colliders);
    copy_bytes(to.occupants, from.occupants);
    copy_bytes(to.vars, from.vars);
    copy_bytes(to.destroyed, from.destroyed);
}

template <class Patch>
void write_component(auto& to, const ComponentPatch<Patch>& from) {
    to.has_value = from.has_value();
    if (!from) return;
    const Patch* const patch = std::get_if<Patch>(&*from);
    to.value.is_removed = patch == nullptr;
    if (patch != nullptr) copy_bytes(to.value.patch, *patch);
}

template <class Patch>
void read_component(ComponentPatch<Patch>& to, const auto& from) {
    if (!from.has_value) return;
    if (from.value.is_removed) {
        to = Removed{};
    } else {
        to = guest::from_c<Patch>(&from.value.patch);
    }
}

/// The result borrows the patch's text and lists.
bs_actor_patch borrow_patch(const ActorPatch& patch) {
    bs_actor_patch borrowed;
    copy_plain_fields(borrowed, patch);
    write_component(borrowed.position2d, patch.position2d);
    write_component(borrowed.body, patch.body);
    write_component(borrowed.collider2d, patch.collider2d);
    return borrowed;
}

}  // namespace

const ActorPatch* World::template_of(const Text& kind) const {
    // The pointers stay valid until the memory is reset at the end of the hook.
    static std::forward_list<std::pair<Text, ActorPatch>> fetched;
    for (const auto& [its_kind, patch] : fetched) {
        if (its_kind == kind) return &patch;
    }
    const auto found = guest::call<bs_optional_actor_patch>(bitstep_template_of, kind);
    if (!found.has_value) return nullptr;
    ActorPatch& patch = fetched.emplace_front(kind, ActorPatch{}).second;
    copy_plain_fields(patch, found.value);
    read_component(patch.position2d, found.value.position2d);
    read_component(patch.body, found.value.body);
    read_component(patch.collider2d, found.value.collider2d);
    return &patch;
}

ActorId World::spawn(const ActorPatch& actor) {
    return guest::call<ActorId>(bitstep_spawn, borrow_patch(actor));
}

void World::change(ActorId id, const ActorPatch& patch) {
    guest::call(bitstep_change, id, borrow_patch(patch));
}

}  // namespace bitstep
