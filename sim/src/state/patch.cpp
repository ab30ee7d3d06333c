#include "state/patch.hpp"

#include "bitstep/internal/actor_fields.hpp"

namespace bitstep {
namespace {

struct FieldPatcher {
    template <class T>
    void operator()(const internal::Field& /*field*/, T& value,
                    const std::optional<T>& change) const {
        if (change) value = *change;
    }

    template <class T, class Patch>
    void operator()(const internal::Field& /*field*/, std::optional<T>& component,
                    const ComponentPatch<Patch>& change) const {
        if (!change) return;
        if (const Patch* patch = std::get_if<Patch>(&*change)) {
            if (!component) component.emplace();
            internal::Describe<T>::fields(*this, *component, *patch);
        } else {
            component.reset();
        }
    }

    void operator()(const internal::Field& /*field*/, Values& values, const Values& changes) const {
        merge_values(values, changes);
    }
};

/// Copies from a template only the fields that the actor's own patch does not replace, because the
/// others can be large.
struct FieldInheritor {
    template <class T>
    void operator()(const internal::Field& /*field*/, T& value, const std::optional<T>& base,
                    const std::optional<T>& own) const {
        if (base && !own) value = *base;
    }

    template <class T, class Patch>
    void operator()(const internal::Field& field, std::optional<T>& component,
                    const ComponentPatch<Patch>& base, const ComponentPatch<Patch>& /*own*/) const {
        FieldPatcher{}(field, component, base);
    }

    void operator()(const internal::Field& /*field*/, Values& values, const Values& base,
                    const Values& own) const {
        for (const auto& [name, value] : base) {
            if (own.find(name.view()) == nullptr) store_value(values, name, value);
        }
    }
};

}  // namespace

void store_value(Values& values, const Text& name, Value value) {
    if (value.empty()) {
        values.erase(name.view());
    } else {
        values.set(name, std::move(value));
    }
}

void merge_values(Values& values, const Values& changes) {
    for (const auto& [name, value] : changes) store_value(values, name, value);
}

void apply_patch(Actor& actor, const ActorPatch& patch) {
    internal::Describe<Actor>::fields(FieldPatcher{}, actor, patch);
    if ((actor.body || actor.collider2d) && !actor.position2d) actor.position2d = Point{};
}

const ActorPatch* find_template(const ActorPatch& patch, const NameMap<ActorPatch>& templates) {
    return patch.kind ? templates.find(patch.kind->view()) : nullptr;
}

Actor instantiate(const ActorPatch& patch, const NameMap<ActorPatch>& templates) {
    Actor actor;
    if (const ActorPatch* base = find_template(patch, templates)) {
        internal::Describe<Actor>::fields(FieldInheritor{}, actor, *base, patch);
    }
    apply_patch(actor, patch);
    return actor;
}

}  // namespace bitstep
